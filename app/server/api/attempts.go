package api

import (
	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/transport/attempt"
)

// briefAttempt is an attempt without the bodies, which hold a user's numbers.
type briefAttempt struct {
	MessageID  string  `json:"ereignis"`
	Kind       string  `json:"art"`
	Number     int     `json:"versuch"`
	At         string  `json:"zeit"`
	OK         bool    `json:"ok"`
	Status     *int    `json:"status"`
	DurationMS int64   `json:"dauerMs"`
	Cause      *string `json:"fehler"`

	Unconfirmed bool `json:"unbestaetigt,omitempty" jsonschema:"a broker took the numbers, but they did not come back"`
}

type attemptJSON struct {
	briefAttempt
	Body  string  `json:"rumpf"`
	Reply *string `json:"antwort" jsonschema:"the first 1 KB"`
}

func (c *call) showAttempt(a attempt.Attempt) attemptJSON {
	out := attemptJSON{Body: a.Body, briefAttempt: briefAttempt{
		MessageID: a.MessageID, Kind: a.Kind, Number: a.Number, At: calendar.Stamp(a.At),
		OK: a.OK(), Status: orNull(a.Status), DurationMS: a.Duration.Milliseconds(), Cause: c.say(a.Cause),
		Unconfirmed: a.Unconfirmed,
	}}
	if a.Status != 0 {
		out.Reply = &a.Reply
	}
	return out
}
