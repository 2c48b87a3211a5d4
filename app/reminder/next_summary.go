package reminder

import (
	"slices"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/account"
)

// NextSummary returns the first time after now at which an account's own sources go into a daily summary: its own,
// or that of a group or a member. Without any, it is the zero time. phoneTimes gives the times of an account's phones.
func (s *Service) NextSummary(
	owner db.ID, now time.Time, phoneTimes func(db.ID) ([]calendar.TimeOfDay, error),
) (next time.Time, _ error) {
	viewers, err := account.CountedBy(s.DB, owner)
	if err != nil {
		return next, err
	}
	for _, viewer := range viewers {
		byPhone, err := phoneTimes(viewer)
		if err != nil {
			return next, err
		}
		first, err := s.nextSummaryOf(viewer, byPhone, now)
		if err != nil {
			return next, err
		}
		next = calendar.Sooner(next, first)
	}
	return next, nil
}

func (s *Service) nextSummaryOf(owner db.ID, byPhone []calendar.TimeOfDay, now time.Time) (next time.Time, _ error) {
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
