package counter

import (
	"maps"
	"slices"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/account"
)

// Outlook sorts an account's deadlines for a daily summary. Each is in one of its counts at most.
type Outlook struct {
	Overdue, Today, Tomorrow int64
	// NewlyUpcoming are due after tomorrow, and were not upcoming at the last summary.
	NewlyUpcoming int64
	// Undated are the upcoming ones among the plain counts, and those that its
	// members add to a group. Only their rise shows that some are new.
	Undated int64
	// Rested are the items whose rest has ended since the last summary. They may be in another count, too.
	Rested int64
	// Suggested are the letters in which a deadline waits to be taken.
	Suggested int64
}

// Since says what a summary has to catch up on.
type Since struct {
	// Summary is when the last one was made. With the zero time, all upcoming deadlines are new.
	Summary time.Time
	// Rested is the first day on which a rest has ended that is still to be told, if that is known.
	Rested calendar.Day
}

// Outlook returns an account's outlook at now.
func (s *Service) Outlook(q db.Querier, id db.ID, now time.Time, since Since) (Outlook, error) {
	return s.outlook(q, id, now, since, func(copies, bool) {})
}

// outlook also visits each item that it counts, as far as the account may see it.
func (s *Service) outlook(
	q db.Querier, id db.ID, now time.Time, since Since, counted func(c copies, rested bool),
) (Outlook, error) {
	viewer, err := account.Get(q, id)
	if err != nil {
		return Outlook{}, err
	}
	v, err := s.viewOf(q, id, now)
	if err != nil {
		return Outlook{}, err
	}
	counts, err := v.plainCounts(q)
	if err != nil {
		return Outlook{}, err
	}
	plain, tomorrow, then := counts.sum(), v.today.Add(1), calendar.DayOf(since.Summary, v.zone)
	o := Outlook{Overdue: plain.Overdue, Undated: plain.Upcoming}
	if since.Summary.IsZero() {
		then = v.today.Add(-1)
	}
	stillResting := then
	if since.Rested != "" {
		stillResting = since.Rested.Add(-1)
	}
	dueOn := func(c copies, day calendar.Day) bool {
		return slices.ContainsFunc(c, func(held itemCopy) bool { return held.Due == day && held.Rest <= v.today })
	}
	wasUpcoming := func(held itemCopy) bool {
		return !held.dated.After(since.Summary) && held.Counts(then).Upcoming > 0
	}
	undated := map[SourceRef][]int64{}
	err = v.eachItem(q, 0, func(c copies) {
		counts := c.counts(v.today)
		c = c.visibleTo(viewer)
		visible := c.counts(v.today)
		if !visible.IsZero() && c.earliest() == "" && c[0].Source != List {
			undated[c.shown().SourceRef] = append(undated[c.shown().SourceRef], c[0].ID)
		}
		rested := c.restEnded(stillResting, v.today) != ""
		if rested {
			o.Rested++
		}
		switch {
		case counts.Overdue > 0:
			o.Overdue++
		case counts.Upcoming > visible.Upcoming: // only a member's own source has its date
			o.Undated++
		case dueOn(c, v.today):
			o.Today++
		case dueOn(c, tomorrow):
			o.Tomorrow++
		case counts.Upcoming > 0 && !rested && !slices.ContainsFunc(c, wasUpcoming):
			o.NewlyUpcoming++
		case !rested:
			return
		}
		if len(c) > 0 {
			counted(c, rested)
		}
	})
	if err != nil {
		return o, err
	}
	o.Suggested, err = s.countSuggestions(undated)
	return o, err
}

// Urgent returns the first limit of the items that [Service.Outlook] counts, and for each whether its rest has ended.
func (s *Service) Urgent(id db.ID, now time.Time, since Since, limit int) (map[Key]bool, error) {
	rested, positions := map[Key]bool{}, map[Key]Position{}
	_, err := s.outlook(s.db, id, now, since, func(c copies, hasRested bool) {
		rested[c.key()], positions[c.key()] = hasRested, c.position()
	})
	keys := slices.SortedFunc(maps.Keys(rested), func(a, b Key) int { return positions[a].compare(positions[b]) })
	for _, key := range keys[min(len(keys), limit):] {
		delete(rested, key)
	}
	return rested, err
}

// countSuggestions counts those of some documents in which a deadline waits to be taken.
func (s *Service) countSuggestions(documents map[SourceRef][]int64) (count int64, _ error) {
	for at, ids := range documents {
		description, err := s.describe(at, ids)
		if err != nil {
			return 0, err
		}
		for _, label := range description.Labels {
			if label.Suggestion.Due != "" {
				count++
			}
		}
	}
	return count, nil
}
