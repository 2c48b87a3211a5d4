package reminder

import (
	"slices"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
)

// NextSummary returns the first time after now at which an account gets a daily summary, by
// mail or at one of its phones' times. Without any, it is the zero time.
func (s *Service) NextSummary(owner db.ID, byPhone []calendar.TimeOfDay, now time.Time) (next time.Time, _ error) {
	byMail, err := s.DailyMail(owner)
	if err != nil {
		return next, err
	}
	now, err = s.Local(s.DB, owner, now)
	for _, at := range append(slices.Clip(byPhone), byMail) {
		if at == "" {
			continue
		}
		due := at.On(dayOf(now), now.Location())
		if !due.After(now) {
			due = at.On(dayOf(now).Add(1), now.Location())
		}
		next = calendar.Sooner(next, due)
	}
	return next, err
}
