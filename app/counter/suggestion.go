package counter

import "zaehlwerk/app/base/calendar"

// Suggestion is a deadline that was found in a letter's text. It counts in no number until somebody gives the item
// that date. The zero value is none.
type Suggestion struct {
	Due calendar.Day
	// Reason is the letter's own words. It is as private as a title.
	Reason string
	// Early is true if the date was counted from the letter's own date, so that the real deadline may be later.
	Early bool
}
