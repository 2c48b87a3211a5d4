package webhook

import (
	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
)

// SummaryTimes returns when an account's phones want their daily summary.
func (s *Service) SummaryTimes(owner db.ID) (times []calendar.TimeOfDay, _ error) {
	phones, err := loadPhones(s.DB, `user_id = ?`, owner)
	for _, p := range phones {
		times = append(times, p.wishes.Summary)
	}
	return times, err
}
