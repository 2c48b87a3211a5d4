// Package receiver knows the kinds of receiver: which requests carry a message
// to each, and what counts as success. Timing, approval and history are the
// same for all and live in package webhook.
//
// A kind is one file with its settings, one line in [Kinds], and its sentences in the catalog.
package receiver

import (
	"context"

	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/transport/outbound"
	"zaehlwerk/app/transport/signature"
)

// Kind is a kind of receiver with its settings: a pointer to a struct whose tags package field reads.
type Kind interface {
	Traits() Traits
	// Check tidies the settings as they were typed, and fills in what depends on the owner.
	Check(owner Owner) error
	// Access returns the login, which a kind gets by embedding [access].
	Access() *Login
	// Deliver makes one attempt. All its requests share the time limit of ctx.
	Deliver(ctx context.Context, d Delivery) outbound.Outcome
	// Handover is what to paste on the other side. It holds no secret but a shown one.
	Handover(t Target) Handover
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
	// AlwaysAnswers says that a 2xx does not show that the message was taken.
	AlwaysAnswers bool
	// Login is the sort that the form asks for. The API takes either for any kind.
	Login LoginSort
	// Phone says that it speaks to a person: in words, and only when package reminder has something to say.
	// Its settings embed [phone]. They say when it speaks, so editing them sends no first message.
	Phone bool
	// Device says that a phone is one person's browser, which subscribes by itself. So nobody
	// types its address and keys, and it ends when that person's access does.
	Device bool
	// Refresh says whether the last message is repeated for a receiver that forgets.
	Refresh RefreshHabit
	// Path, if set, is what the form adds to an address without one.
	Path func(Owner) string
	// Address, if set, checks and tidies an address further.
	Address func(outbound.Address) (outbound.Address, error)
	// Unnamed, if set, says that Address would make up a name for this address.
	Unnamed func(outbound.Address) bool
}

// RefreshHabit is when a kind's webhooks repeat their last message.
type RefreshHabit int

// The habits.
const (
	RefreshOnRequest   RefreshHabit = iota
	RefreshPreselected              // by the form, but not by the API: a script may act on every message
	RefreshByDefault
	RefreshRefused
)

// Owner is the account whose numbers a webhook carries.
type Owner struct{ ID, Name string }

// Target is what a kind knows of its webhook, beside its own settings.
type Target struct {
	WebhookID string
	// UniqueID names the webhook across instances and restores, where its id would repeat.
	UniqueID string
	URL      string
	Owner    Owner
	Language i18n.Language
	// ShownSecret is set only for the page that shows a new secret.
	ShownSecret signature.Secret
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
	// Subscription is shown in place of the text, for a phone.
	Subscription Subscription
}
