package reminder

import (
	"slices"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/counter"
)

// rememberedDays is how far a clock may jump back without a summary being repeated.
const rememberedDays = 14

// Summary is what a day begins with.
type Summary struct {
	counter.Outlook
	NewMail int64
	Stale   bool

	// made is what the next summary starts from, and since what this one started from.
	made  time.Time
	since counter.Since
}

// IsEmpty reports whether there is nothing to say.
func (s Summary) IsEmpty() bool {
	return s.Overdue+s.Today+s.Tomorrow+s.NewlyUpcoming+s.NewMail+s.Rested+s.Suggested == 0 && !s.Stale
}

func (s Summary) restsOnly() Summary {
	return Summary{Outlook: counter.Outlook{Rested: s.Rested, Undated: s.Undated}, made: s.made, since: s.since}
}

// SummaryLog makes for one summary a day. It holds days and no due time, so a
// restart, another zone or a jump of the clock leaves nothing to correct.
type SummaryLog struct {
	// Sent lists the last days that had their summary. The last alone would
	// not do: a clock that was a year ahead would silence that year.
	Sent []calendar.Day `json:"sent,omitempty"`
	// Passed is a day whose time went by with nothing sent.
	Passed calendar.Day `json:"passed,omitempty"`

	// Since is when the last summary was made, and Undated how many upcoming
	// deadlines without a known date there were.
	Since   time.Time `json:"since,omitzero"`
	Undated int64     `json:"undated,omitempty"`
}

// Next returns when a summary at that time of day is due: now, if today's was
// missed. Without a time, or while the clock is unset, it is the zero time.
func (l SummaryLog) Next(at calendar.TimeOfDay, now time.Time) time.Time {
	if at == "" || !calendar.Plausible(now) {
		return time.Time{}
	}
	day := dayOf(now)
	for l.closes(day) {
		day = day.Add(1)
	}
	due := at.On(day, now.Location())
	if due.Before(now) {
		return now
	}
	return due
}

// IsDue reports whether today's summary is owed.
func (l SummaryLog) IsDue(at calendar.TimeOfDay, now time.Time) bool {
	return l.Next(at, now).Equal(now)
}

// IsOver reports whether no summary comes today any more.
func (l SummaryLog) IsOver(now time.Time) bool { return l.closes(dayOf(now)) }

func (l SummaryLog) closes(day calendar.Day) bool {
	return day == l.Passed || slices.Contains(l.Sent, day)
}

// Saved follows a new time for the summary. If that has passed, it first counts tomorrow.
func (l SummaryLog) Saved(at calendar.TimeOfDay, now time.Time) SummaryLog {
	l.Passed = ""
	if l.IsDue(at, now) {
		l.Passed = dayOf(now)
	}
	return l
}

// since is the zero time if the clock was ahead: saying a deadline twice beats never saying it.
func (l SummaryLog) since(now time.Time) time.Time {
	if l.Since.After(now) {
		return time.Time{}
	}
	return l.Since
}

func (l SummaryLog) summary(now time.Time, facts Facts) Summary {
	s := Summary{Outlook: facts.Outlook, NewMail: facts.Numbers.NewMail, Stale: facts.Stale, made: now}
	s.NewlyUpcoming += max(s.Undated-l.Undated, 0)
	return s
}

func (l SummaryLog) passed(s Summary) SummaryLog {
	l.Passed, l.Since, l.Undated = dayOf(s.made), s.made, s.Undated
	return l
}

func (l SummaryLog) sent(s Summary) SummaryLog {
	kept := l.Sent[max(len(l.Sent)-rememberedDays+1, 0):]
	l.Sent, l.Since, l.Undated = append(slices.Clone(kept), dayOf(s.made)), s.made, s.Undated
	return l
}

func dayOf(local time.Time) calendar.Day { return calendar.DayOf(local, local.Location()) }
