// Package version keeps a form in an older tab from undoing a newer save.
//
// A form carries the [Mark] of what it showed when it was opened. The
// transaction that saves the form calls [Mark.Check].
package version

import (
	"crypto/sha256"
	"fmt"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
)

// Field is the form field that carries the mark.
const Field = "fassung"

// ErrOutdated refuses a save that was made from what is no longer stored.
var ErrOutdated = &fault.Error{Kind: fault.Conflict, Field: Field, Message: i18n.M("form.changed_meanwhile")}

// Mark stands for the values that a form shows. A request that comes from no form has the empty one.
type Mark string

// Of returns the mark of some values.
func Of(shown ...any) Mark {
	sum := sha256.Sum256(fmt.Appendln(nil, shown...))
	return Mark(fmt.Sprintf("%x", sum[:8]))
}

// Check refuses to save next over stored if the form showed something else. A
// save that changes nothing passes, so that a form may be sent twice.
func (m Mark) Check(stored, next Mark) error {
	if m != "" && m != stored && next != stored {
		return ErrOutdated
	}
	return nil
}
