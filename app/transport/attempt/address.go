package attempt

import (
	"errors"
	"strings"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/vault"
)

// ErrPathLost is the cause of every attempt on an address whose path went with a lost instance key.
var ErrPathLost = fault.New(fault.Conflict, "address.lost")

// Address is where attempts go. Its path and query are often the only
// credential that a receiver has, so only the origin is stored in the clear.
type Address struct {
	// URL is the whole address, or the origin alone if PathLost.
	URL, Origin string
	PathLost    bool
}

// Path is all that follows the origin.
func (a Address) Path() string { return strings.TrimPrefix(a.URL, a.Origin) }

// ToEdit is what a form shows. A lost address must be entered anew, so it shows none.
func (a Address) ToEdit() string {
	if a.PathLost {
		return ""
	}
	return a.URL
}

// Open completes an address, of which the origin was read, with its sealed path.
func (a *Address) Open(q db.Querier, secrets *vault.Vault, pathID db.ID) error {
	path, err := secrets.Open(q, pathID)
	a.URL, a.PathLost = a.Origin+path, errors.Is(err, vault.ErrLost)
	if a.PathLost {
		return nil
	}
	return err
}
