package counter

import (
	"slices"

	"zaehlwerk/app/base/db"
)

// partsOf returns the accounts whose parts count for an account, itself first.
func partsOf(_ db.Querier, account db.ID) ([]db.ID, error) { return []db.ID{account}, nil }

// viewersOf returns the accounts that any of the owners' parts count for.
func viewersOf(_ db.Querier, owners []db.ID) ([]db.ID, error) {
	return slices.Compact(slices.Sorted(slices.Values(owners))), nil
}
