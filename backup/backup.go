// Package backup creates, verifies and restores backups, and writes exports.
package backup

import "zaehlwerk/app/db"

// Parts are what the service works with.
type Parts struct {
	DB *db.DB
}

// Service works on one instance.
type Service struct{ Parts }

// New makes the service.
func New(parts Parts) *Service { return &Service{Parts: parts} }
