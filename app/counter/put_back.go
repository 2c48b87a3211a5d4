package counter

import (
	"slices"

	"zaehlwerk/app/base/db"
)

// markPutBack finds the rows of one source that are again as they were before a recent deed, although nobody has
// undone it. A workflow on the source's server may do that, some time after the deed has been answered.
func (s *Service) markPutBack(rows []Row, at SourceRef, ids []int64) error {
	deeds, err := db.All(s.db, (*Deed).fields, `SELECT `+deedColumns+` FROM deeds INDEXED BY deeds_by_item
		WHERE item IN (SELECT value FROM json_each(?)) AND source = ? AND at > ?`,
		db.JSON(&ids), at.Source, s.db.Now().Add(-aftermath))
	for _, deed := range deeds {
		i := slices.IndexFunc(rows, func(row Row) bool { return row.SourceRef == at && row.ItemID == deed.ItemID })
		if i >= 0 && deed.Undoable && !rows[i].Left {
			rows[i].PutBack = rows[i].defies(deed)
		}
	}
	return err
}

func (r Row) defies(deed Deed) bool {
	if deed.Action == Postpone {
		return r.Due == deed.Previous && deed.Previous != ""
	}
	// On the pages, a tick is the circle, which also marks a letter as read.
	return deed.IsTick() && (r.Offers(deed.Action) || deed.seen != nil && r.Offers(MarkRead))
}
