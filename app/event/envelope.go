package event

import (
	"encoding/json"
	"strconv"
	"time"

	"github.com/google/uuid"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
)

// The limits of a published event, with all that stands around its data.
const (
	MaxSize  = 1 << 20
	maxDepth = 64
)

// Publication is an event as a program sends it.
type Publication struct {
	Type      string `json:"type" jsonschema:"a dotted lower-case name such as document.added"`
	Data      Data   `json:"data" jsonschema:"passed on byte for byte"`
	ID        string `json:"id,omitempty" jsonschema:"a UUID; one seen in the last 30 days is not delivered again"`
	CreatedAt string `json:"created_at,omitempty" jsonschema:"RFC 3339; by default now"`
}

// Data is a JSON object as it was written.
type Data json.RawMessage

// UnmarshalJSON implements [json.Unmarshaler].
func (d *Data) UnmarshalJSON(text []byte) error { return (*json.RawMessage)(d).UnmarshalJSON(text) }

// JSONTypes describes the type to OpenAPI.
func (*Data) JSONTypes() []string { return []string{"object"} }

// CheckDepth refuses JSON that nests deeper than maxDepth. It takes text that
// has not been parsed yet, so that no parser meets such nesting.
func CheckDepth(text []byte) error {
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted:
		case c == '}' || c == ']':
			depth--
		case c == '{' || c == '[':
			depth++
			if depth > maxDepth {
				return fault.New(fault.Invalid, "event.too_deep", strconv.Itoa(maxDepth))
			}
		}
	}
	return nil
}

// envelope is a checked event.
type envelope struct {
	id        string
	givenID   bool // so it may have been seen before
	kind      Type
	createdAt time.Time
	data      json.RawMessage
	survey    string
}

func (p Publication) check(now time.Time) (e envelope, err error) {
	e = envelope{id: newUUID(), createdAt: now, data: json.RawMessage(p.Data)}
	e.kind, err = parseType("type", p.Type)
	if err != nil {
		return e, err
	}
	if text := input.Trim(p.ID); text != "" {
		id, err := uuid.Parse(text)
		if err != nil {
			return e, fault.Field("id", "event.bad_id")
		}
		e.id, e.givenID = id.String(), true
	}
	if text := input.Trim(p.CreatedAt); text != "" {
		e.createdAt, err = time.Parse(time.RFC3339, text)
		if year := e.createdAt.UTC().Year(); err != nil || year < 0 || year > 9999 {
			return e, fault.Field("created_at", "event.bad_time")
		}
	}
	e.survey, err = e.kind.inspect(e.data)
	return e, err
}

// body is what receivers get. Encoding data anew would change it, and the
// other members are of a form that needs no escaping.
func (e envelope) body(organization string) string {
	return `{"id":"` + e.id + `","type":"` + string(e.kind) + `","created_at":"` + Stamp(e.createdAt) +
		`","organization_id":"` + organization + `","data":` + string(e.data) + `}`
}

func organizationID(q db.Querier) (string, error) { return db.State[string](q, "organization_id") }

// Stamp spells an instant as events do.
func Stamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05-07:00") }

// newUUID makes a version 7 UUID. Being in order of time keeps the indexes cheap.
func newUUID() string { return uuid.Must(uuid.NewV7()).String() }
