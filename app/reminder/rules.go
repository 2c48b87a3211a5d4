package reminder

import (
	"cmp"
	"slices"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/notice"
)

// Facts are how things stand when a message is made.
type Facts struct {
	Numbers counter.Numbers
	// Items has what each marked item counts now.
	Items map[counter.Key]counter.Numbers
	// Lapsed are the marked notices that no longer hold.
	Lapsed []notice.Brief
	// Outlook and Stale are read only when a summary is due.
	Outlook counter.Outlook
	Stale   bool
}

// Changed marks the arrivals in the numbers that ring. The end of a rest waits for the morning.
func (w Wishes) Changed(m Marks, change counter.Change) Marks {
	news := Untold{Items: map[counter.Key]counter.Numbers{}}
	for _, arrival := range change.Arrivals {
		switch added := w.ringing(arrival.In); {
		case arrival.Rested != "":
			m.Rested = min(cmp.Or(m.Rested, arrival.Rested), arrival.Rested)
		case arrival.Key == "":
			news.Plain = news.Plain.Plus(added)
		case !added.IsZero():
			news.Items[arrival.Key] = news.Items[arrival.Key].AtLeast(added)
		}
	}
	m.Fresh = m.Fresh.with(news)
	// What has left since is no news, even if the number rises again.
	m.Tried.Plain, m.Fresh.Plain = m.Tried.Plain.AtMost(change.After), m.Fresh.Plain.AtMost(change.After)
	return m
}

// restsTold is when a phone without a daily summary is told that a rest has ended.
const restsTold calendar.TimeOfDay = "07:30"

// summaryTime is empty if no summary is wanted, and there is no rest to tell of.
func (w Wishes) summaryTime(m Marks) calendar.TimeOfDay {
	if w.Summary == "" && m.Rested != "" {
		return restsTold
	}
	return w.Summary
}

// Noticed marks a notice.
func (w Wishes) Noticed(m Marks, brief notice.Brief) Marks {
	if w.Notices {
		m.Fresh = m.Fresh.with(Untold{Notices: []notice.Brief{brief}})
	}
	return m
}

// Next returns when the phone may have something to hear, or the zero time for
// never. first says that it is owed a first message.
func (w Wishes) Next(m Marks, first bool, now time.Time) time.Time {
	next := m.Summaries.Next(w.summaryTime(m), now)
	switch untold := m.untold(); {
	case first || len(untold.Notices) > 0:
		next = now
	case !untold.IsZero():
		next = calendar.Sooner(next, m.Pace.next(now))
	}
	if next.IsZero() {
		return next
	}
	return w.Quiet.End(next, now.Location())
}

// Fired says in one speech all that is due and still holds. In the quiet hours
// that is nothing, and the marks wait. So does mere news that has come too often.
func (w Wishes) Fired(m Marks, first bool, now time.Time, facts Facts) (Marks, Speech) {
	untold := m.untold()
	if w.IsQuiet(now) {
		m.Held = !untold.IsZero()
		return m, Speech{}
	}
	untold.Notices = slices.DeleteFunc(untold.Notices, func(brief notice.Brief) bool {
		return !w.Notices || m.Held && slices.Contains(facts.Lapsed, brief)
	})
	speech := Speech{
		Totals: facts.Numbers, First: first, News: w.ringing(untold.news(facts)), Notices: untold.Notices,
		made: now, arrived: untold.Items,
	}
	if m.Summaries.IsDue(w.summaryTime(m), now) {
		speech.Summary = m.Summaries.summary(now, facts)
		speech.Summary.since = m.since(now)
		if w.Summary == "" {
			speech.Summary = speech.Summary.restsOnly()
		}
		if speech.Summary.IsEmpty() {
			m.Summaries, m.Rested = m.Summaries.passed(speech.Summary), ""
		}
	}
	if speech.IsSilent() {
		return m.Dropped(), speech
	}
	if speech.isMereNews() && m.Pace.next(now).After(now) {
		m.Tried, m.Fresh = Untold{}, untold
		return m, Speech{}
	}
	m.Tried, m.Fresh = untold, Untold{}
	return m, speech
}

// Heard follows the confirmation of a speech. After a failure the marks stay as
// they are, so that the retry says the same with that moment's numbers.
func (m Marks) Heard(speech Speech) Marks {
	m.Tried, m.Held, m.Words = Untold{}, false, ""
	if !speech.Summary.IsEmpty() {
		m.Summaries, m.Rested = m.Summaries.sent(speech.Summary), ""
	}
	if speech.isMereNews() {
		m.Pace = m.Pace.sent(speech.made)
	}
	return m
}

// Dropped forgets the news and notices that wait. It keeps when summaries and news were last sent.
func (m Marks) Dropped() Marks { return Marks{Summaries: m.Summaries, Pace: m.Pace, Rested: m.Rested} }
