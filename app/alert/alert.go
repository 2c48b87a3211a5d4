// Package alert tells a user when one of their numbers reaches a threshold.
package alert

// Service manages the alerts.
type Service struct{}
