package counter

import (
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/account"
)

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
