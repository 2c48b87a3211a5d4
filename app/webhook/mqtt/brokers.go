// Package mqtt keeps a connection to the broker of each live MQTT webhook.
//
// [Brokers] compares the webhooks with the connections that it holds, and
// makes, ends or updates them. Changed numbers come only through
// [Brokers.Deliver], so wait, spacing and ladder are those of every webhook. This
// package adds what needs no message: availability, the account's state, Home
// Assistant's sensors, and the numbers again for a broker that forgot them.
//
// Where a webhook has published is stored as a trace, which outlives it until
// its topics are cleared.
package mqtt

import (
	"context"
	"log/slog"
	"maps"
	"sync"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/app/transport/broker"
	"zaehlwerk/app/transport/outbound"
)

const (
	// lookEvery bounds how late the broker learns of what nobody announces, such
	// as the end of a grace time. Without MQTT webhooks there is no such look.
	lookEvery = 5 * time.Second
	// breather lets a burst of wake-ups share one look.
	breather = 100 * time.Millisecond
	// timeLimit is what an exchange with a broker has, outside a delivery.
	timeLimit = 5 * time.Second
)

// Mode is what a webhook may do at its broker.
type Mode int

// The modes.
const (
	// Barred sends nothing: its approval or its login is gone.
	Barred Mode = iota
	// Locked is Barred by an admin, and does not even clear its topics.
	Locked
	// OnDemand connects for one attempt, such as a probe, and stays offline.
	OnDemand
	// Kept stays connected.
	Kept
)

// Publisher is an MQTT webhook. A change of anything but its Content ends its connection.
type Publisher struct {
	Setup
	Content Content
}

// Setup is where and as whom a webhook publishes.
type Setup struct {
	Webhook db.ID
	Mode    Mode
	Broker  outbound.Origin
	Login   broker.Login
	Topics  Topics
}

// Content is what a webhook publishes.
type Content struct {
	// Numbers is empty unless the current numbers are those last delivered.
	Numbers  string
	State    string
	Language i18n.Language
}

// Dependencies are what [Brokers] works with.
type Dependencies struct {
	DB     *db.DB
	Vault  *vault.Vault
	Client *outbound.Client
	Log    *slog.Logger
	// Publishers lists the MQTT webhook with that id, or all for the zero id.
	Publishers func(only db.ID) ([]Publisher, error)
	// MayReach returns a fault while topics at a broker must not be cleared.
	MayReach func(outbound.Origin) error
	// Reached says that a webhook's broker is there, at the start or after it was away.
	Reached func(webhook db.ID) error
	// Lapsed says why a webhook's broker cannot be kept up to date, or with a zero cause that it can.
	Lapsed func(webhook db.ID, cause i18n.Message) error
	// ReadBack says whether a webhook's numbers came back from its broker.
	ReadBack func(webhook db.ID, cameBack bool) error
}

// Brokers holds the connections.
type Brokers struct {
	Dependencies
	changed, traced signal

	mu sync.Mutex
	// running is nil while it is stopped.
	running context.Context
	workers sync.WaitGroup
	setups  map[db.ID]Setup
	links   map[db.ID]*link
	// looked says that setups holds all webhooks.
	looked bool
	// leaving counts the links that have yet to say "offline".
	leaving int
}

// New makes the connections, stopped.
func New(deps Dependencies) *Brokers {
	return &Brokers{Dependencies: deps, changed: newSignal(), traced: newSignal()}
}

// Wake says that a webhook may have changed.
func (b *Brokers) Wake() { b.changed.raise() }

// Start connects the live webhooks. The returned function takes them offline;
// after it, Start may be called again.
func (b *Brokers) Start() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	b.mu.Lock()
	before := b.setups
	b.running, b.setups, b.links = ctx, map[db.ID]Setup{}, map[db.ID]*link{}
	b.looked = false
	b.mu.Unlock()

	b.logFailure("note the topics in use", b.renewTraces(before))
	b.workers.Go(func() { b.follow(ctx) })
	b.workers.Go(func() { b.sweepTraces(ctx) })
	return func() {
		b.mu.Lock()
		b.running, b.links = nil, nil
		b.mu.Unlock()
		cancel()
		b.workers.Wait()
	}
}

// Deliver makes one attempt to leave a webhook's numbers at its broker.
func (b *Brokers) Deliver(ctx context.Context, webhook db.ID, numbers string) outbound.Outcome {
	for ctx.Err() == nil {
		// The attempt may be quicker than the routine look at a new or edited webhook.
		if err := b.look(webhook); err != nil {
			b.logFailure("read a webhook", err)
			return outbound.Outcome{Cause: i18n.M("error.internal")}
		}
		l := b.linkOf(webhook)
		if l == nil {
			break
		}
		if outcome, made := l.deliver(ctx, numbers); made {
			return outcome
		}
	}
	return outbound.Outcome{Cause: i18n.M("mqtt.barred")}
}

// Status says how a webhook's connection is doing.
func (b *Brokers) Status(webhook db.ID) Status {
	l := b.linkOf(webhook)
	if l == nil {
		return Status{}
	}
	return *l.status.Load()
}

func (b *Brokers) linkOf(webhook db.ID) *link {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.links[webhook]
}

func (b *Brokers) follow(ctx context.Context) {
	failing := false
	for {
		err := b.look(0)
		if !failing {
			b.logFailure("read the webhooks", err)
		}
		failing = err != nil

		var again <-chan time.Time
		if failing || b.hasWebhooks() {
			again = time.After(lookEvery)
		}
		if !sleep(ctx, breather) {
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-b.changed:
		case <-again:
		}
	}
}

func (b *Brokers) hasWebhooks() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.setups) > 0
}

// look brings the link of one webhook, or all links for the zero id, in line
// with the database. It reads under the lock, so that no older look can undo a newer one.
func (b *Brokers) look(only db.ID) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.running == nil {
		return nil
	}
	publishers, err := b.Publishers(only)
	if err != nil {
		return err
	}
	gone := maps.Clone(b.setups)
	for _, p := range publishers {
		delete(gone, p.Webhook)
		b.update(p)
	}
	for id := range gone {
		if only == 0 || only == id {
			delete(b.setups, id)
			b.retire(id)
		}
	}
	b.looked = b.looked || only == 0
	return nil
}

func (b *Brokers) update(p Publisher) {
	if b.setups[p.Webhook] == p.Setup {
		if l := b.links[p.Webhook]; l != nil {
			l.show(p.Content)
		}
		return
	}
	b.setups[p.Webhook] = p.Setup
	predecessor := b.retire(p.Webhook)
	if p.Mode == OnDemand || p.Mode == Kept {
		l := newLink(b.running, b, p)
		b.links[p.Webhook] = l
		b.workers.Go(func() { l.run(predecessor) })
	}
}

// retire ends a webhook's link, if it has one, and returns it. Its old topics are cleared after that.
func (b *Brokers) retire(webhook db.ID) *link {
	l := b.links[webhook]
	if l == nil {
		b.traced.raise()
		return nil
	}
	delete(b.links, webhook)
	l.stop()
	b.leaving++
	b.workers.Go(func() {
		<-l.ended
		b.mu.Lock()
		defer b.mu.Unlock()
		b.leaving--
		b.traced.raise()
	})
	return l
}

func (b *Brokers) logFailure(step string, err error) {
	if err != nil {
		b.Log.Error("MQTT: could not "+step, "error", err)
	}
}
