package reminder

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/notice"
)

// Speech is one message for a person. It holds numbers and kinds of thing, so
// no title and no name can get into its words.
type Speech struct {
	Notices []notice.Brief
	News    counter.Numbers
	Summary Summary
	Totals  counter.Numbers
	// First has the totals said although nothing is new.
	First bool

	// made is in the owner's zone.
	made time.Time
	// arrived has what each item has added to the news, for [Service.WithTitles].
	arrived map[counter.Key]counter.Numbers
}

// IsSilent reports whether there is nothing to say.
func (s Speech) IsSilent() bool { return s.isMereNews() && s.News.IsZero() }

func (s Speech) isMereNews() bool { return len(s.Notices) == 0 && s.Summary.IsEmpty() && !s.First }

// IsUrgent reports whether it reminds of a deadline that is overdue or due today.
func (s Speech) IsUrgent() bool { return s.Summary.Overdue+s.Summary.Today > 0 }

// Path is the page that shows what the speech leads with.
func (s Speech) Path() string {
	if len(s.Notices) > 0 {
		return s.Notices[0].Path
	}
	lead := slices.IndexFunc(counter.Names, func(name counter.Name) bool { return s.News.Get(name) > 0 })
	if lead < 0 || !s.Summary.IsEmpty() {
		return "/"
	}
	return "/?zahl=" + string(counter.Names[lead])
}

// In words the speech: its notices, and then one sentence about the numbers.
func (s Speech) In(language i18n.Language) string {
	sentences := s.notices(language)
	ofAlert := slices.ContainsFunc(s.Notices, func(b notice.Brief) bool { return b.Kind == notice.AlertReached })
	if len(s.Notices) == 0 || ofAlert || s.First || !s.News.IsZero() || !s.Summary.IsEmpty() {
		sentences = append(sentences, wording(language).numbers(s))
	}
	return strings.Join(sentences, " ")
}

func (s Speech) notices(language i18n.Language) (sentences []string) {
	for _, brief := range s.Notices {
		if sentence := brief.Sentence().In(language); !slices.Contains(sentences, sentence) {
			sentences = append(sentences, sentence)
		}
	}
	return sentences
}

// In words the summary.
func (s Summary) In(language i18n.Language) string { return wording(language).summary(s) }

// wording builds sentences in one language.
type wording i18n.Language

func (w wording) numbers(s Speech) string {
	news := w.list(w.each("reminder.new.", s.News))
	switch {
	case !s.Summary.IsEmpty() && news != "":
		return w.say("reminder.news_and_summary", news, w.summary(s.Summary))
	case !s.Summary.IsEmpty():
		return w.summary(s.Summary)
	case s.News == s.Totals && news != "":
		return news + "."
	case news != "":
		return w.say("reminder.news_and_totals", news, w.totalsAfterNews(s.Totals))
	case s.Totals.IsZero():
		return w.say("reminder.nothing")
	}
	return w.say("reminder.totals", w.list(w.each("reminder.count.", s.Totals)))
}

func (w wording) summary(s Summary) string {
	var clauses []string
	for _, deadlines := range []struct {
		key   string
		count int64
	}{
		{"reminder.overdue", s.Overdue}, {"reminder.today", s.Today},
		{"reminder.tomorrow", s.Tomorrow}, {"reminder.newly_upcoming", s.NewlyUpcoming},
	} {
		if deadlines.count == 0 {
			continue
		}
		number := strconv.FormatInt(deadlines.count, 10)
		subject := number
		if len(clauses) == 0 { // only the first clause needs to say what is counted
			subject = w.say("reminder.deadlines", number)
		}
		clauses = append(clauses, w.say(deadlines.key, number, subject))
	}
	if s.Rested > 0 {
		clauses = append(clauses, w.count("reminder.rested", s.Rested))
	}
	if s.NewMail > 0 {
		clauses = append(clauses, w.count("reminder.waiting", s.NewMail))
	}
	var sentences []string
	switch {
	case len(clauses) > 0 && s.Stale:
		sentences = append(sentences, w.say("reminder.stale", w.list(clauses)))
	case len(clauses) > 0:
		sentences = append(sentences, w.list(clauses)+".")
	case s.Stale:
		sentences = append(sentences, w.say("reminder.only_stale"))
	}
	return strings.Join(append(sentences, w.suggested(s)...), " ")
}

// suggested is the sentence on letters in which a deadline waits, if there are any.
func (w wording) suggested(s Summary) []string {
	if s.Suggested == 0 {
		return nil
	}
	return []string{w.count("reminder.suggested", s.Suggested)}
}

// totalsAfterNews does not call the whole inbox new, since the news has just said how much of it is.
func (w wording) totalsAfterNews(totals counter.Numbers) string {
	parts := w.each("reminder.count.", totals)
	if totals.NewMail > 0 {
		parts[0] = w.count("reminder.inbox", totals.NewMail)
	}
	return w.list(parts)
}

// each words the numbers that are not zero.
func (w wording) each(keyStart string, numbers counter.Numbers) (parts []string) {
	for _, name := range counter.Names {
		if numbers.Get(name) > 0 {
			parts = append(parts, w.count(keyStart+string(name), numbers.Get(name)))
		}
	}
	return parts
}

func (w wording) list(parts []string) string {
	last := len(parts) - 1
	if last < 1 {
		return strings.Join(parts, "")
	}
	return w.say("reminder.and", strings.Join(parts[:last], ", "), parts[last])
}

func (w wording) count(key string, n int64) string { return w.say(key, strconv.FormatInt(n, 10)) }

func (w wording) say(key string, args ...string) string {
	return i18n.M(key, args...).In(i18n.Language(w))
}
