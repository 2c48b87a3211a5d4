package counter

import (
	"slices"

	"zaehlwerk/app/household/account"
)

// Dated returns up to limit of a viewer's open items that have a date, from the earliest.
// Resting and later ones are among them.
func (s *Service) Dated(viewer account.User, limit int) (dated []Row, _ error) {
	for after := (Position{}); len(dated) < limit; {
		wanted := limit - len(dated)
		rows, err := s.Rows(viewer, Filter{}, after, wanted)
		if err != nil || len(rows) == 0 {
			return dated, err
		}
		after = rows[len(rows)-1].Position
		isLast := len(rows) < wanted || after.day >= someDay
		// A plain count of overdue things stands among the dated rows.
		dated = append(dated, slices.DeleteFunc(rows, func(row Row) bool { return row.Earliest == "" })...)
		if isLast {
			break
		}
	}
	return dated, nil
}
