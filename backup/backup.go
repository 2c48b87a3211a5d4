// Package backup creates, verifies and restores backups, and writes exports.
package backup

// Service works on one instance.
type Service struct{}
