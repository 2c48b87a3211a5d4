// Package receiver knows the kinds of receiver: which requests carry a message
// to each, and what counts as success. Timing, approval and history are the
// same for all and live in package webhook.
//
// A kind is one file, one line in [Kinds], and its sentences in the catalog.
package receiver

import (
	"context"

	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/transport/outbound"
)

// Kind is a kind of receiver.
type Kind interface {
	Traits() Traits
	// Deliver makes one attempt. All its requests share the time limit of ctx.
	Deliver(ctx context.Context, d Delivery) outbound.Outcome
	// Handover is what to paste on the other side. It never holds a secret.
	Handover(t Target) Handover
}

// Cleaner is a [Kind] that leaves something behind, which it tries to clear
// when its webhook is deleted.
type Cleaner interface {
	Clean(ctx context.Context, d Delivery) outbound.Outcome
}

// Traits describe a kind to the form and to the webhook's rules.
type Traits struct {
	// Name is the value of "empfaenger".
	Name string
	// Example is a typical address.
	Example string
	// SignedPost says that the kind sends just what a plain approval allows.
	SignedPost bool
	// Broker says that the address is mqtt:// or mqtts:// instead of HTTP.
	Broker bool
	// OneNumber says that the field "zaehler" may pick a single number.
	OneNumber bool
	// OnlyRises says that numbers of which none has risen need no request.
	OnlyRises bool
	// AlwaysAnswers says that a 2xx does not show that the message was taken.
	AlwaysAnswers bool
	// Login is the sort that the form asks for. The API takes either for any kind.
	Login LoginSort
	// Prefix, if the kind has the field "praefix", checks it, or gives the
	// default for an empty one.
	Prefix func(typed string, owner Owner) (string, error)
	// Address, if set, checks and tidies an address further.
	Address func(outbound.Address) (outbound.Address, error)
	// Unnamed, if set, says that Address would make up a name for this address.
	Unnamed func(outbound.Address) bool
}

// Owner is the user whose numbers a webhook carries.
type Owner struct{ ID, Name string }

// Target is a webhook's settings, without its secrets.
type Target struct {
	WebhookID string
	URL       string
	Prefix    string
	Counter   counter.Name
	Language  i18n.Language
}

// say renders a sentence in the owner's language.
func (t Target) say(key string, args ...string) string { return i18n.M(key, args...).In(t.Language) }

const plainText = "text/plain; charset=utf-8"

// Handover is a text for the receiver's side. It is empty if none is needed.
type Handover struct {
	ContentType string
	FileName    string
	Text        string
	// Examples are for those who write their own receiver.
	Examples []Example
}
