package reminder

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/account"
)

const maxNamed = 3

// Titled is a speech that names some things and counts the rest. It is made at
// the moment of sending, and must be neither stored nor logged.
type Titled struct {
	speech Speech
	// due are named with their deadline, and fresh as new.
	due, fresh []counter.Row
	// news and summary count what is not named.
	news    counter.Numbers
	summary Summary
}

// WithTitles names the summary's most urgent things, and then what has arrived. It makes no request.
// Even with an error, what it returns can be said.
func (s *Service) WithTitles(owner account.User, speech Speech) (Titled, error) {
	t := Titled{speech: speech, news: speech.News, summary: speech.Summary}
	rested, err := s.urgent(owner, speech.Summary)
	if err != nil {
		return t, err
	}
	keys := slices.AppendSeq(slices.Collect(maps.Keys(rested)), maps.Keys(speech.arrived))
	rows, err := s.Counters.Named(owner, keys)
	for _, row := range rows {
		if hasRested, isUrgent := rested[row.Key()]; isUrgent && t.hasRoom() {
			t.due = append(t.due, row)
			t.summary = t.summary.without(row, hasRested)
			t.news = t.news.Over(speech.arrived[row.Key()])
		}
	}
	for _, row := range rows {
		if _, isUrgent := rested[row.Key()]; !isUrgent && t.hasRoom() {
			t.nameArrival(row)
		}
	}
	return t, err
}

// urgent has the first items that a summary counts, and for each whether its rest has ended.
func (s *Service) urgent(owner account.User, summary Summary) (map[counter.Key]bool, error) {
	hasDeadlines := summary.Overdue+summary.Today+summary.Tomorrow+summary.NewlyUpcoming > 0
	if !hasDeadlines && summary.Rested == 0 {
		return map[counter.Key]bool{}, nil
	}
	// This asks for more than can be named, since the first may have no title.
	rested, err := s.Counters.Urgent(owner.ID, summary.made, summary.since, maxItems)
	maps.DeleteFunc(rested, func(_ counter.Key, hasRested bool) bool { return !hasDeadlines && !hasRested })
	return rested, err
}

func (t *Titled) hasRoom() bool { return len(t.due)+len(t.fresh) < maxNamed }

func (t *Titled) nameArrival(row counter.Row) {
	switch added := t.speech.arrived[row.Key()].AtMost(row.Counts).AtMost(t.news); {
	case added.NewMail+added.ToDo > 0:
		t.fresh, t.news = append(t.fresh, row), t.news.Over(added)
		t.summary.NewMail -= row.Counts.NewMail
	case !added.IsZero():
		t.due, t.news = append(t.due, row), t.news.Over(added)
	}
}

// without takes a row out of the counts that it is in.
func (s Summary) without(row counter.Row, rested bool) Summary {
	switch today := dayOf(s.made); {
	case row.Counts.Overdue > 0:
		s.Overdue--
	case row.Earliest == today:
		s.Today--
	case row.Earliest == today.Add(1):
		s.Tomorrow--
	case !rested:
		s.NewlyUpcoming--
	}
	if rested {
		s.Rested--
	}
	s.NewMail -= row.Counts.NewMail
	return s
}

// Path leads to the row if just one thing is named, and else where the speech does.
func (t Titled) Path() string {
	named := slices.Concat(t.due, t.fresh)
	if len(named) != 1 || len(t.speech.Notices) > 0 {
		return t.speech.Path()
	}
	return counter.RowPath(named[0].ID())
}

// In words it. With nothing to name, it says what the speech does.
func (t Titled) In(language i18n.Language) string {
	if len(t.due)+len(t.fresh) == 0 {
		return t.speech.In(language)
	}
	w, sentences := wording(language), t.speech.notices(language)
	for _, row := range t.due {
		sentences = append(sentences, w.deadline(row, dayOf(t.speech.made)))
	}
	if len(t.fresh) > 0 {
		var titles []string
		for _, row := range t.fresh {
			titles = append(titles, titleOf(row))
		}
		sentences = append(sentences, w.say("reminder.named.new", w.list(titles)))
	}
	if others := t.others(w); len(others) > 0 {
		sentences = append(sentences, w.say("reminder.named.also", w.list(others)))
	}
	sentences = append(sentences, w.suggested(t.summary)...)
	if t.summary.Stale {
		sentences = append(sentences, w.say("reminder.only_stale"))
	}
	return strings.Join(sentences, " ")
}

// others counts what is not named. A summary has the mail and the deadlines among the news already.
func (t Titled) others(w wording) (parts []string) {
	s, news := t.summary, t.news
	if !t.speech.Summary.IsEmpty() {
		news = counter.Numbers{ToDo: news.ToDo}
	}
	for _, part := range []struct {
		key   string
		count int64
	}{
		{"reminder.count.ueberfaellig", s.Overdue}, {"reminder.new.ueberfaellig", news.Overdue},
		{"reminder.named.for_today", s.Today}, {"reminder.named.for_tomorrow", s.Tomorrow},
		{"reminder.new.anstehend", s.NewlyUpcoming + news.Upcoming}, {"reminder.named.rested", s.Rested},
		{"reminder.new.zuErledigen", news.ToDo}, {"reminder.named.letters", max(s.NewMail, 0) + news.NewMail},
	} {
		if part.count > 0 {
			parts = append(parts, w.count(part.key, part.count))
		}
	}
	return parts
}

func (w wording) deadline(row counter.Row, today calendar.Day) string {
	title := titleOf(row)
	switch {
	case row.Counts.Overdue > 0:
		return w.say("reminder.named.overdue", title)
	case row.Earliest == today:
		return w.say("reminder.named.today", title)
	case row.Earliest == today.Add(1):
		return w.say("reminder.named.tomorrow", title)
	case row.Counts.Upcoming > 0:
		return w.say("reminder.named.in_days", title, strconv.Itoa(row.Earliest.Since(today)))
	}
	return w.say("reminder.named.back", title)
}

func titleOf(row counter.Row) string { return input.Excerpt(strings.TrimSuffix(row.Title, ".")) }
