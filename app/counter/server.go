package counter

import (
	"cmp"
	"slices"
	"strconv"

	"zaehlwerk/app/base/db"
)

// Ids hold within one server. A server is named after an address, but it can have several, such as its
// name and its IP address. The items tell: two addresses that give the same id the same stamp lead to one
// server, and two that give it different stamps do not.

// locate returns the server of a source's items. added are those whose id or stamp is new to the source. If they
// show that the address belongs to another server than was thought, all sources of that address move there.
func (s *Service) locate(tx *db.Tx, report Report, added []Item) (string, error) {
	if report.Address == "" {
		return "", nil
	}
	all, err := sourcesWhere(tx, `server != ''`)
	if err != nil {
		return "", err
	}
	server := report.Address
	var others []storedSource
	for _, other := range all {
		if other.address == report.Address {
			server = other.server
		} else if other.SourceRef != (SourceRef{report.UserID, report.Source}) {
			others = append(others, other)
		}
	}
	// The few new items say whether anything has changed. Only then are all of them compared.
	found, err := serverByStamps(tx, report.Address, server, added, others)
	if err != nil || found == server {
		return server, err
	}
	found, err = serverByStamps(tx, report.Address, server, report.Items, others)
	if err != nil || found == server {
		return server, err
	}
	return found, s.move(tx, report.Address, found, all)
}

// serverByStamps compares items with those of other addresses. The present server stands unless they tell otherwise.
func serverByStamps(tx *db.Tx, address, present string, items []Item, others []storedSource) (string, error) {
	if len(others) == 0 || len(items) == 0 {
		return present, nil
	}
	stamps, ids := map[int64]int64{}, make([]int64, len(items))
	for i, item := range items {
		stamps[item.ID], ids[i] = item.Stamp, item.ID
	}
	var same, different []string
	for _, other := range others {
		err := db.Each(tx, func(i *Item) []any { return []any{&i.ID, &i.Stamp} }, func(theirs Item) error {
			switch stamp := stamps[theirs.ID]; {
			case stamp == 0 || theirs.Stamp == 0:
			case stamp == theirs.Stamp:
				same = slices.Compact(append(same, other.server))
			default:
				different = slices.Compact(append(different, other.server))
			}
			return nil
		}, `SELECT id, stamp FROM items WHERE user_id = ? AND source = ? AND id IN (SELECT value FROM json_each(?))`,
			other.Owner, other.Source, db.JSON(&ids))
		if err != nil {
			return "", err
		}
	}
	if slices.Contains(different, present) {
		// The address has left that server, which may be named after it. So the new name also has the time.
		present = address + "#" + strconv.FormatInt(tx.Now.UnixMilli(), 10)
	}
	same = slices.DeleteFunc(same, func(server string) bool { return slices.Contains(different, server) })
	return cmp.Or(cmp.Or(same...), present), nil
}

// move gives the sources of an address another server, and recounts the accounts that they count for.
func (s *Service) move(tx *db.Tx, address, server string, all []storedSource) error {
	if err := tx.Exec(`UPDATE reports SET server = ? WHERE address = ?`, server, address); err != nil {
		return err
	}
	var owners []db.ID
	for _, source := range all {
		if source.address == address {
			owners = append(owners, source.Owner)
		}
	}
	viewers, err := viewersOf(tx, owners)
	if err != nil {
		return err
	}
	return s.recount(tx, viewers...)
}

// onServerOf returns a source and all others that read the same server, whoever they belong to.
func onServerOf(q db.Querier, at SourceRef) ([]storedSource, error) {
	return sourcesWhere(q, `user_id = ?1 AND source = ?2
		OR server != '' AND server = (SELECT server FROM reports WHERE user_id = ?1 AND source = ?2)`,
		at.Owner, at.Source)
}

// beside returns the view's other sources that read the same server as the one with that id.
func (v view) beside(sourceID string) []storedSource {
	server := v.source(sourceID).server
	return v.only(func(other storedSource) bool {
		return server != "" && other.server == server && other.Source != sourceID
	}).sources
}

// SourcesOnServerOf returns the ids of a source and of everyone's others that read the same server.
func SourcesOnServerOf(q db.Querier, at SourceRef) (ids []string, _ error) {
	sources, err := onServerOf(q, at)
	for _, source := range sources {
		ids = append(ids, source.Source)
	}
	return ids, err
}

// everyCopy returns a source's item as all sources on that server hold it.
func everyCopy(q db.Querier, at SourceRef, id int64) (copies, error) {
	sources, err := onServerOf(q, at)
	if err != nil {
		return nil, err
	}
	return copiesIn(q, sources, id)
}
