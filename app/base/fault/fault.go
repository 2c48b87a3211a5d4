// Package fault is the one error type that is meant for people. Any other error
// is a defect or an outage: it is logged, and the user gets a general apology.
package fault

import (
	"errors"

	"zaehlwerk/app/base/i18n"
)

// Kind says what sort of thing went wrong. The edges map it to a status code.
type Kind int

// The kinds of fault.
const (
	Internal        Kind = iota // not the user's doing
	Unreadable                  // the request cannot be parsed
	Unauthenticated             // no valid key, session or password
	Forbidden                   // known, but not allowed
	NotFound                    // unknown, or someone else's
	Conflict                    // wrong state, or a limit is reached
	TooLarge                    // past a size limit
	Invalid                     // a value is wrong
	TooOften                    // past a rate limit
	Unavailable                 // try again later
)

// Error names a cause in words that a user can act on.
type Error struct {
	Kind Kind
	// Field is the form or JSON field at fault, if there is one.
	Field   string
	Message i18n.Message
}

// New makes a fault that concerns no single field.
func New(kind Kind, key string, args ...string) *Error {
	return &Error{Kind: kind, Message: i18n.M(key, args...)}
}

// Field makes a fault for an invalid value.
func Field(name, key string, args ...string) *Error { return At(name, i18n.M(key, args...)) }

// At is Field for a message that is already made.
func At(field string, message i18n.Message) *Error {
	return &Error{Kind: Invalid, Field: field, Message: message}
}

// ErrNotFound answers for anything that does not exist or is someone else's.
var ErrNotFound = New(NotFound, "error.not_found")

// In renders the fault as a sentence, led by its field.
func (e *Error) In(l i18n.Language) string {
	if e.Field != "" {
		return e.Field + ": " + e.Message.In(l)
	}
	return e.Message.In(l)
}

func (e *Error) Error() string { return e.In(i18n.English) }

// Of returns the fault in err's chain, or one of kind [Internal] that gives
// nothing of err away.
func Of(err error) *Error {
	if f, ok := errors.AsType[*Error](err); ok {
		return f
	}
	return New(Internal, "error.internal")
}

// Is reports whether err is a fault of the given kind.
func Is(err error, kind Kind) bool { return err != nil && Of(err).Kind == kind }
