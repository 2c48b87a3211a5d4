// Package webhook delivers a user's numbers to their counter webhooks.
//
// A webhook needs no queue of changes. It has a due time, at most one waiting
// message and the numbers last confirmed: its [State]. [Rules] say how that
// moves, and the rest of the package loads it, applies a rule and stores it.
package webhook

import (
	"log/slog"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/limit"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/approval"
	"zaehlwerk/app/household/notice"
	"zaehlwerk/app/transport/attempt"
	"zaehlwerk/app/transport/dispatch"
	"zaehlwerk/app/transport/outbound"
	"zaehlwerk/app/webhook/receiver"
)

// MaxPerUser is how many webhooks a user may have.
const MaxPerUser = 10

// Webhook is one counter webhook.
type Webhook struct {
	ID     db.ID
	UserID db.ID
	Name   string
	Route
	State

	secretID, loginID, pathID db.ID
}

// Route is where and how a webhook delivers.
type Route struct {
	attempt.Address
	Receiver string
	Prefix   string
	Counter  counter.Name
}

// HasLogin reports whether a login for the receiver is stored.
func (w Webhook) HasLogin() bool { return w.loginID != 0 }

// Kind returns the kind of receiver.
func (r Route) Kind() receiver.Kind {
	kind, _ := receiver.Named(r.Receiver) // it was checked on saving, and no kind is ever dropped
	return kind
}

// Need is the approval that the route takes.
func (r Route) Need() approval.Line {
	if r.Kind().Traits().SignedPost {
		return approval.Line{Place: r.Origin}
	}
	return approval.Line{Place: r.Origin, Kinds: []string{r.Receiver}}
}

// Handover is what to paste on the receiver's side.
func (w Webhook) Handover(language i18n.Language) receiver.Handover {
	return w.Kind().Handover(w.target(language))
}

func (w Webhook) target(language i18n.Language) receiver.Target {
	return receiver.Target{WebhookID: w.ID.String(), URL: w.URL, Prefix: w.Prefix, Counter: w.Counter, Language: language}
}

// subject names the webhook in the audit log, without path or query.
func (w Webhook) subject() string { return w.Name + " (" + w.Origin + ")" }

// Parts are what the service works with.
type Parts struct {
	DB      *db.DB
	Vault   *vault.Vault
	Notices *notice.Service
	Targets *approval.List
	Client  *outbound.Client
	Rules   Rules
	Log     *slog.Logger
}

// Service manages counter webhooks and delivers to them.
type Service struct {
	Parts
	lane *dispatch.Lane
	// probes also counts edits, and creations has the same limit: both send at once.
	probes, creations *limit.PerMinute[db.ID]
}

// New makes the service and gives its queue to the dispatcher.
func New(parts Parts, dispatcher *dispatch.Dispatcher) *Service {
	s := &Service{Parts: parts, probes: limit.New[db.ID](attempt.ProbesPerMinute), creations: limit.New[db.ID](attempt.ProbesPerMinute)}
	s.lane = dispatcher.Add("counter webhooks", queue{s})
	return s
}
