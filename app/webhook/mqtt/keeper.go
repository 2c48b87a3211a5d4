// Package mqtt keeps a connection to the broker of each live MQTT webhook.
//
// The [Keeper] compares the webhooks with the connections that it holds, and
// makes, ends or updates them. Changed numbers come only through
// [Keeper.Deliver], so wait, spacing and ladder are those of every webhook. The
// keeper adds what needs no message: availability, the account's state, Home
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
	// timeLimit is what the keeper's own exchanges with a broker have.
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

// Parts are what the keeper works with.
type Parts struct {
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

// Keeper holds the connections.
type Keeper struct {
	Parts
	changed, traced signal

	mu sync.Mutex
	// running is nil while the keeper is stopped.
	running context.Context
	workers sync.WaitGroup
	setups  map[db.ID]Setup
	links   map[db.ID]*link
	// looked says that setups holds all webhooks.
	looked bool
	// leaving counts the links that have yet to say "offline".
	leaving int
}

// New makes a stopped keeper.
func New(parts Parts) *Keeper {
	return &Keeper{Parts: parts, changed: newSignal(), traced: newSignal()}
}

// Wake says that a webhook may have changed.
func (k *Keeper) Wake() { k.changed.raise() }

// Start connects the live webhooks. The returned function takes them offline;
// after it, Start may be called again.
func (k *Keeper) Start() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	k.mu.Lock()
	before := k.setups
	k.running, k.setups, k.links = ctx, map[db.ID]Setup{}, map[db.ID]*link{}
	k.looked = false
	k.mu.Unlock()

	k.logFailure("note the topics in use", k.renewTraces(before))
	k.workers.Go(func() { k.follow(ctx) })
	k.workers.Go(func() { k.sweepTraces(ctx) })
	return func() {
		k.mu.Lock()
		k.running, k.links = nil, nil
		k.mu.Unlock()
		cancel()
		k.workers.Wait()
	}
}

// Deliver makes one attempt to leave a webhook's numbers at its broker.
func (k *Keeper) Deliver(ctx context.Context, webhook db.ID, numbers string) outbound.Outcome {
	for ctx.Err() == nil {
		// The attempt may be quicker than the keeper's own look at a new or edited webhook.
		if err := k.look(webhook); err != nil {
			k.logFailure("read a webhook", err)
			return outbound.Outcome{Cause: i18n.M("error.internal")}
		}
		l := k.linkOf(webhook)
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
func (k *Keeper) Status(webhook db.ID) Status {
	l := k.linkOf(webhook)
	if l == nil {
		return Status{}
	}
	return *l.status.Load()
}

func (k *Keeper) linkOf(webhook db.ID) *link {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.links[webhook]
}

func (k *Keeper) follow(ctx context.Context) {
	failing := false
	for {
		err := k.look(0)
		if !failing {
			k.logFailure("read the webhooks", err)
		}
		failing = err != nil

		var again <-chan time.Time
		if failing || k.hasWebhooks() {
			again = time.After(lookEvery)
		}
		if !sleep(ctx, breather) {
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-k.changed:
		case <-again:
		}
	}
}

func (k *Keeper) hasWebhooks() bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	return len(k.setups) > 0
}

// look brings the link of one webhook, or all links for the zero id, in line
// with the database. It reads under the lock, so that no older look can undo a newer one.
func (k *Keeper) look(only db.ID) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.running == nil {
		return nil
	}
	publishers, err := k.Publishers(only)
	if err != nil {
		return err
	}
	gone := maps.Clone(k.setups)
	for _, p := range publishers {
		delete(gone, p.Webhook)
		k.update(p)
	}
	for id := range gone {
		if only == 0 || only == id {
			delete(k.setups, id)
			k.retire(id)
		}
	}
	k.looked = k.looked || only == 0
	return nil
}

func (k *Keeper) update(p Publisher) {
	if k.setups[p.Webhook] == p.Setup {
		if l := k.links[p.Webhook]; l != nil {
			l.show(p.Content)
		}
		return
	}
	k.setups[p.Webhook] = p.Setup
	predecessor := k.retire(p.Webhook)
	if p.Mode == OnDemand || p.Mode == Kept {
		l := newLink(k.running, k, p)
		k.links[p.Webhook] = l
		k.workers.Go(func() { l.run(predecessor) })
	}
}

// retire ends a webhook's link, if it has one, and returns it. Its old topics are cleared after that.
func (k *Keeper) retire(webhook db.ID) *link {
	l := k.links[webhook]
	if l == nil {
		k.traced.raise()
		return nil
	}
	delete(k.links, webhook)
	l.stop()
	k.leaving++
	k.workers.Go(func() {
		<-l.ended
		k.mu.Lock()
		defer k.mu.Unlock()
		k.leaving--
		k.traced.raise()
	})
	return l
}

func (k *Keeper) logFailure(step string, err error) {
	if err != nil {
		k.Log.Error("MQTT: could not "+step, "error", err)
	}
}
