package receiver

import (
	"encoding/json"
	"time"

	"github.com/google/uuid"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/reminder"
)

// MessageKind is a message's "art".
type MessageKind string

// The kinds of message.
const (
	Changed MessageKind = "zaehler.geaendert"
	Probe   MessageKind = "probe"
	// Only phones get these.
	Summary MessageKind = "uebersicht"
	Notice  MessageKind = "hinweis"
)

// Message is a counter message.
type Message struct {
	Kind     MessageKind
	ID       string
	Counters counter.Counters
	// Body is the message's one spelling, which every retry repeats.
	Body string
	// Speech is what a phone is told in place of the body.
	Speech reminder.Speech
}

// NewMessage makes a message under a new id.
func NewMessage(kind MessageKind, now time.Time, counters counter.Counters) Message {
	id := uuid.NewString()
	body, _ := json.Marshal(struct { // strings and numbers always marshal
		Kind     MessageKind      `json:"art"`
		ID       string           `json:"id"`
		Made     string           `json:"zeit"`
		Counters counter.Counters `json:"daten"`
	}{kind, id, calendar.Stamp(now), counters})
	return Message{Kind: kind, ID: id, Counters: counters, Body: string(body)}
}

// Repeated reads a stored message back.
func Repeated(id, body string) (Message, error) {
	var stored struct {
		Counters counter.Counters `json:"daten"`
	}
	err := json.Unmarshal([]byte(body), &stored)
	return Message{Kind: Changed, ID: id, Counters: stored.Counters, Body: body}, err
}
