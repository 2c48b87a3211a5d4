package backup

import (
	"time"

	"zaehlwerk/app/db"
	"zaehlwerk/app/i18n"
)

const dailyState = "daily_backup"

// daily is the stored plan of the daily backup, with its last results.
type daily struct {
	// Recipient is empty while the daily backup is off.
	Recipient   string       `json:"recipient,omitzero"`
	LastSuccess time.Time    `json:"last_success,omitzero"`
	Cause       i18n.Message `json:"cause,omitzero"`
}

// Status is how the daily backup is doing.
type Status struct {
	Enabled     bool
	LastSuccess time.Time
	// Failing says that the last try failed, and Cause why.
	Failing bool
	Cause   i18n.Message
}

// Status reads one row, so every page may ask.
func (s *Service) Status() (Status, error) {
	d, err := db.State[daily](s.DB, dailyState)
	return Status{Enabled: d.Recipient != "", LastSuccess: d.LastSuccess, Failing: !d.Cause.IsZero(), Cause: d.Cause}, err
}
