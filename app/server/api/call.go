package api

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/server/site"
)

// call is one request and who sent it.
type call struct {
	account.Caller
	handlers *handlers
	w        http.ResponseWriter
	r        *http.Request
	// status is that of a success. A handler may change it.
	status int
}

type problem struct {
	Sentence string `json:"fehler" jsonschema:"a sentence that names the cause"`
}

func (s *handlers) newCall(w http.ResponseWriter, r *http.Request) *call {
	w.Header().Set("Cache-Control", "no-store")
	return &call{handlers: s, w: w, r: r}
}

func (c *call) language() i18n.Language {
	return cmp.Or(c.Person.Language, i18n.Negotiate(c.r.Header.Get("Accept-Language")))
}

func (c *call) param(name string) string { return site.Param(c.r, name) }

func (c *call) id() db.ID { return db.ParseID(c.param("id")) }

// reply writes the answer. A write fails only if the caller has gone.
func (c *call) reply(status int, body any) {
	if status == http.StatusNotModified {
		body = none{}
	}
	switch body := body.(type) {
	case none:
		c.w.WriteHeader(status)
	case text:
		c.w.Header().Set("Content-Type", body.contentType)
		c.w.WriteHeader(status)
		_, _ = io.WriteString(c.w, body.body)
	default:
		c.w.Header().Set("Content-Type", "application/json")
		c.w.WriteHeader(status)
		encoder := json.NewEncoder(c.w)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(body)
	}
}

func (c *call) fail(err error) {
	status, f := site.Refusal(c.w, c.r, c.handlers.Log, err)
	c.reply(status, problem{f.In(c.language())})
}

// say renders a message, or null if there is none.
func (c *call) say(m i18n.Message) *string {
	if m.IsZero() {
		return nil
	}
	return new(m.In(c.language()))
}

// stamp spells a time, or null for the zero time.
func stamp(t time.Time) *string {
	if t.IsZero() {
		return nil
	}
	return new(calendar.Stamp(t))
}

// orNull turns a zero value into null.
func orNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// each converts a list. An empty one is [], not null.
func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
