package counter

import (
	"cmp"
	"slices"
	"strconv"

	"zaehlwerk/app/base/db"
)

// A place is the server whose ids a share's items carry. It is named after an address, but one server can have
// several, such as its name and its IP address. The items tell: two addresses that give the same id the same
// stamp lead to one server, and two that give it different stamps do not.

// locate returns the place of a share's items. added are those whose id or stamp is new to the share. If they
// show that the address belongs to another place than was thought, all shares of that address move there.
func (s *Service) locate(tx *db.Tx, share Share, added []Item) (string, error) {
	if share.Address == "" {
		return "", nil
	}
	all, err := db.All(tx, (*storedShare).fields, `SELECT `+shareColumns+` FROM shares WHERE place != ''`)
	if err != nil {
		return "", err
	}
	place := share.Address
	var others []storedShare
	for _, other := range all {
		if other.address == share.Address {
			place = other.place
		} else if other.Origin != (Origin{share.UserID, share.Source}) {
			others = append(others, other)
		}
	}
	// The few new items say whether anything has changed. Only then are all of them compared.
	found, err := placeByStamps(tx, share.Address, place, added, others)
	if err != nil || found == place {
		return place, err
	}
	found, err = placeByStamps(tx, share.Address, place, share.Items, others)
	if err != nil || found == place {
		return place, err
	}
	return found, s.move(tx, share.Address, found, all)
}

// placeByStamps compares items with those of other addresses. The present place stands unless they tell otherwise.
func placeByStamps(tx *db.Tx, address, present string, items []Item, others []storedShare) (string, error) {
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
				same = slices.Compact(append(same, other.place))
			default:
				different = slices.Compact(append(different, other.place))
			}
			return nil
		}, `SELECT id, stamp FROM items WHERE user_id = ? AND source = ? AND id IN (SELECT value FROM json_each(?))`,
			other.Owner, other.Source, db.JSON(&ids))
		if err != nil {
			return "", err
		}
	}
	if slices.Contains(different, present) { // the place may be named after this very address
		present = address + "#" + strconv.FormatInt(tx.Now.UnixMilli(), 10)
	}
	same = slices.DeleteFunc(same, func(place string) bool { return slices.Contains(different, place) })
	return cmp.Or(cmp.Or(same...), present), nil
}

// move gives the shares of an address another place, and recounts the accounts that they count for.
func (s *Service) move(tx *db.Tx, address, place string, all []storedShare) error {
	if err := tx.Exec(`UPDATE shares SET place = ? WHERE address = ?`, place, address); err != nil {
		return err
	}
	var owners []db.ID
	for _, share := range all {
		if share.address == address {
			owners = append(owners, share.Owner)
		}
	}
	viewers, err := viewersOf(tx, owners)
	if err != nil {
		return err
	}
	for _, viewer := range viewers {
		if err := s.recount(tx, viewer); err != nil {
			return err
		}
	}
	return nil
}
