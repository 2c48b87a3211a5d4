// Package event delivers every published event to the admin's event webhooks.
package event

// Service manages event webhooks and delivers to them.
type Service struct{}
