// Package webhook delivers a user's numbers to their counter webhooks.
//
// A webhook needs no queue of changes. It has a due time, at most one waiting
// message and the numbers last confirmed: its [State]. [Rules] say how that
// moves, and the rest of the package loads it, applies a rule and stores it.
package webhook

import (
	"log/slog"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/field"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/limit"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/approval"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/household/notice"
	"zaehlwerk/app/reminder"
	"zaehlwerk/app/transport/attempt"
	"zaehlwerk/app/transport/dispatch"
	"zaehlwerk/app/transport/outbound"
	"zaehlwerk/app/webhook/mqtt"
	"zaehlwerk/app/webhook/receiver"
)

// MaxPerUser is how many webhooks a user may have.
const MaxPerUser = 10

// Webhook is one counter webhook.
type Webhook struct {
	ID     db.ID
	UserID db.ID
	Name   string
	// SetUpBy is the person who gave it its address.
	SetUpBy db.ID
	Route
	State

	settings                  string // the kind's, as stored
	uniqueID                  string // see newUniqueID; its column is "device"
	secretID, loginID, pathID db.ID
	// A phone's links lead to site, and it speaks language unless its owner has chosen one. See [Visit].
	site     string
	language i18n.Language
	maker    maker
}

// Route is where and how a webhook delivers.
type Route struct {
	attempt.Address
	Receiver string
	kind     receiver.Kind
}

// Suggest returns a webhook of a kind as a new form shows it.
func (s *Service) Suggest(kind receiver.Kind, owner account.User) Webhook {
	traits := kind.Traits()
	w := Webhook{Route: Route{Receiver: traits.Name, kind: field.Preselect(kind)}, State: State{Revive: true}}
	_ = w.kind.Check(ownerOf(owner)) // it fills in the owner's own prefix, and finds no fault with what is preselected
	if traits.Refresh == receiver.RefreshPreselected || traits.Refresh == receiver.RefreshByDefault {
		w.Refresh = s.Rules.UsualRefresh()
	}
	return w
}

// HasLogin reports whether a login for the receiver is stored.
func (w Webhook) HasLogin() bool { return w.loginID != 0 }

// Kind returns the kind of receiver with its settings, but without its login.
func (r Route) Kind() receiver.Kind { return r.kind }

// Need is the approval that the route takes.
func (r Route) Need() approval.Line { return Need(r.Origin, r.kind) }

// Need is the approval that a kind of receiver takes at an origin.
func Need(origin string, kind receiver.Kind) approval.Line {
	traits := kind.Traits()
	if traits.SignedPost {
		return approval.Line{Place: origin}
	}
	return approval.Line{Place: origin, Kinds: []string{traits.Name}}
}

func ownerOf(user account.User) receiver.Owner {
	return receiver.Owner{ID: user.ID.String(), Name: user.Name}
}

func (w Webhook) target(owner receiver.Owner, language i18n.Language) receiver.Target {
	return receiver.Target{
		WebhookID: w.ID.String(), UniqueID: w.uniqueID, URL: w.URL, Owner: owner, Language: language,
	}
}

// record adds a line to the audit log. It names the origin, but neither path nor query.
func (w Webhook) record(tx *db.Tx, actor string, action audit.Action) error {
	return account.RecordFor(tx, w.UserID, actor, action, w.Name+" ("+w.Origin+")")
}

// Dependencies are what the service works with.
type Dependencies struct {
	DB        *db.DB
	Vault     *vault.Vault
	Notices   *notice.Service
	Targets   *approval.List
	Reminders *reminder.Service
	Client    *outbound.Client
	Rules     Rules
	// Data is the data folder.
	Data string
	// Grace is how long refreshes may fail before they raise the "!".
	Grace time.Duration
	// StaleSince returns since when an account's numbers may be wrong, or the zero time.
	StaleSince func(q db.Querier, owner db.ID) (time.Time, error)
	// Zone returns an account's time zone.
	Zone func(account.User) *time.Location
	// Link gives the public address of one of our pages, or "" if there is none.
	Link func(path string) string
	Log  *slog.Logger
}

// Service manages counter webhooks and delivers to them.
type Service struct {
	Dependencies
	lane       *dispatch.Lane
	wakePhones func()
	refreshes  *timetable
	brokers    *mqtt.Brokers
	// probes also counts edits, and creations has the same limit: both send at once.
	probes, creations *limit.PerMinute[db.ID]
}

// New makes the service and gives its queue to the dispatcher.
func New(deps Dependencies, dispatcher *dispatch.Dispatcher) *Service {
	s := &Service{
		Dependencies: deps, refreshes: newTimetable(),
		probes: limit.New[db.ID](attempt.ProbesPerMinute), creations: limit.New[db.ID](attempt.ProbesPerMinute),
	}
	s.brokers = s.newBrokers()
	s.lane = dispatcher.Add("counter webhooks", queue{s})
	s.wakePhones = dispatcher.AddTimer(dispatch.Timer{Name: "phones", Run: s.lookAtPhones})
	return s
}
