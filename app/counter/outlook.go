package counter

import (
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
	o, err := s.outlook(q, id, now, since, func(copies, bool) {})
	if err != nil {
		return o, err
	}
	o.Suggested, err = s.suggestions(q, id, now)
	return o, err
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
	err = v.eachItem(q, 0, func(c copies) {
		counts := c.counts(v.today)
		c = c.visibleTo(viewer)
		rested := c.restEnded(stillResting, v.today) != ""
		if rested {
			o.Rested++
		}
		switch {
		case counts.Overdue > 0:
			o.Overdue++
		case counts.Upcoming > c.counts(v.today).Upcoming:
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
	return o, err
}

// Urgent is an item that an outlook counts. Rested says that its rest has ended.
type Urgent struct {
	Key    Key
	Rested bool
}

// Urgent returns up to limit of the items that [Service.Outlook] counts, in the list's order.
func (s *Service) Urgent(id db.ID, now time.Time, since Since, limit int) ([]Urgent, error) {
	var urgent []Urgent
	positions := map[Key]Position{}
	_, err := s.outlook(s.db, id, now, since, func(c copies, rested bool) {
		urgent, positions[c.key()] = append(urgent, Urgent{c.key(), rested}), c.position()
	})
	slices.SortFunc(urgent, func(a, b Urgent) int { return positions[a.Key].compare(positions[b.Key]) })
	return urgent[:min(len(urgent), limit)], err
}

// suggestions counts the letters that an account may see, and in which a deadline waits to be taken.
func (s *Service) suggestions(q db.Querier, id db.ID, now time.Time) (count int64, _ error) {
	viewer, err := account.Get(q, id)
	if err != nil {
		return 0, err
	}
	v, err := s.shownTo(q, viewer, now)
	if err != nil {
		return 0, err
	}
	undated := map[SourceRef][]int64{}
	for _, sources := range v.byServer() {
		if sources[0].Source == List {
			continue
		}
		err := eachItemAt(q, sources, 0, func(c copies) {
			if row := c.row(v.today); row.Earliest == "" && !row.Counts.IsZero() {
				undated[row.SourceRef] = append(undated[row.SourceRef], row.ItemID)
			}
		})
		if err != nil {
			return 0, err
		}
	}
	for at, ids := range undated {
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
