package reminder

import (
	"errors"
	"maps"
	"slices"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/notice"
	"zaehlwerk/app/transport/dispatch"
	"zaehlwerk/app/transport/mail"
)

// Dependencies are what the service works with.
type Dependencies struct {
	DB       *db.DB
	Accounts *account.Service
	Counters *counter.Service
	Notices  *notice.Service
	Outbox   *mail.Outbox
}

// Service reads what the rules need to know, and sends the daily mail.
type Service struct {
	Dependencies
	wakeDailyMail func()
	// started is when delivery last began, by the monotonic clock. Only timers use it, and they run in turn.
	started time.Time
}

// New makes the service and gives its timer to the dispatcher.
func New(deps Dependencies, dispatcher *dispatch.Dispatcher) *Service {
	s := &Service{Dependencies: deps}
	s.wakeDailyMail = dispatcher.AddTimer(dispatch.Timer{
		Name: "daily mail", Run: s.mailDueSummaries,
		Recover: func(*db.Tx) error { s.started = time.Now(); return nil },
	})
	return s
}

// UntilReady returns how long the timers of summaries still wait after a start. The sources get that
// time for their first read. Otherwise a summary that was missed would tell of letters long dealt with.
func (s *Service) UntilReady() time.Duration {
	const firstReads = 20 * time.Second
	return max(firstReads-time.Since(s.started), 0)
}

// Local returns a time in an account's zone, which is how the rules want it.
func (s *Service) Local(q db.Querier, owner db.ID, t time.Time) (time.Time, error) {
	zone, err := s.Accounts.ZoneOf(q, owner)
	return t.In(zone), err
}

// Facts reads what [Wishes.Fired] needs to know of an account.
func (s *Service) Facts(q db.Querier, owner db.ID, w Wishes, m Marks, now time.Time) (facts Facts, err error) {
	if w.IsQuiet(now) {
		return facts, nil
	}
	counters, err := counter.Read(q, owner)
	if err != nil {
		return facts, err
	}
	facts.Numbers = counters.Numbers
	untold := m.untold()
	facts.Items, err = s.Counters.Counting(q, owner, now, slices.Collect(maps.Keys(untold.Items)))
	if err != nil {
		return facts, err
	}
	for _, brief := range untold.Notices {
		holds, err := s.Notices.Holds(q, brief)
		if err != nil {
			return facts, err
		}
		if !holds {
			facts.Lapsed = append(facts.Lapsed, brief)
		}
	}
	if !m.Summaries.IsDue(w.summaryTime(m), now) {
		return facts, nil
	}
	if facts.Outlook, err = s.Counters.Outlook(q, owner, now, m.since(now)); err != nil {
		return facts, err
	}
	trouble, err := s.Notices.Attention(q, owner)
	facts.Stale = trouble.Raises(notice.Sources)
	return facts, err
}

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
		byPhone, phoneErr := phoneTimes(viewer)
		byMail, mailErr := s.DailyMail(viewer)
		zone, zoneErr := s.Accounts.ZoneOf(s.DB, viewer)
		if err := errors.Join(phoneErr, mailErr, zoneErr); err != nil {
			return next, err
		}
		for _, at := range append(slices.Clip(byPhone), byMail) {
			next = calendar.Sooner(next, at.After(now, zone))
		}
	}
	return next, nil
}
