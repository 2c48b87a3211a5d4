package mqtt

import (
	"context"
	"errors"
	"maps"
	"net/netip"
	"slices"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/app/transport/broker"
	"zaehlwerk/app/transport/outbound"
)

const (
	longestSweepPause = 5 * time.Minute
	// traceLifetime is how long a broker may stay away before its old topics are given up.
	traceLifetime = 30 * 24 * time.Hour
)

// sweepTraces clears the topics that no webhook has any more.
func (k *Keeper) sweepTraces(ctx context.Context) {
	for {
		wait, err := k.sweep(ctx)
		if err != nil {
			k.logFailure("clear old topics", err)
			wait = longestSweepPause
		}
		var again <-chan time.Time
		if wait > 0 {
			again = time.After(wait)
		}
		select {
		case <-ctx.Done():
			return
		case <-k.traced:
		case <-again:
		}
	}
}

// sweep returns when to try again, or zero if nothing is left.
func (k *Keeper) sweep(ctx context.Context) (wait time.Duration, err error) {
	traces, err := db.All(k.DB, (*trace).fields, selectTraces)
	if err != nil || len(traces) == 0 {
		return 0, err
	}
	for _, t := range traces {
		setups, settled := k.settledSetups()
		if !settled || ctx.Err() != nil {
			return time.Second, nil
		}
		over, err := k.settle(ctx, &t, setups)
		if err != nil {
			return 0, err
		}
		next := pause(k.DB.Now().Sub(t.abandoned), longestSweepPause)
		if !over && (wait == 0 || next < wait) {
			wait = next
		}
	}
	return wait, nil
}

// settledSetups returns the webhooks, unless one of them may still write to topics that it has left.
func (k *Keeper) settledSetups() (setups []Setup, settled bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	return slices.Collect(maps.Values(k.setups)), k.looked && k.leaving == 0
}

// settle does what a trace needs, and reports whether that is all.
func (k *Keeper) settle(ctx context.Context, t *trace, setups []Setup) (over bool, err error) {
	forget := func(tx *db.Tx) error { return deleteTrace(tx, t.id) }
	owner := slices.IndexFunc(setups, t.isOf)
	switch {
	case owner >= 0 && setups[owner].Mode == Locked:
		return true, k.DB.Write(forget)
	case owner >= 0:
		return true, nil
	}

	err = k.clear(ctx, *t, setups)
	switch {
	case errors.Is(err, errAllInUse):
		// Until their new user has connected, this is the only record of them.
		return true, k.DB.Write(func(tx *db.Tx) error { return deleteTraceWithTwin(tx, t.id) })
	case err == nil, errors.Is(err, vault.ErrLost):
		return true, k.DB.Write(forget)
	case fault.Is(err, fault.Internal):
		return false, err
	case t.abandoned.IsZero():
		k.Log.Info("old MQTT topics will be cleared later", "origin", t.origin,
			"cause", fault.Of(err).Message.In(i18n.English))
		t.abandoned = k.DB.Now()
		return false, k.DB.Write(func(tx *db.Tx) error {
			return tx.Exec(`UPDATE mqtt_traces SET abandoned_at = ? WHERE id = ?`, t.abandoned, t.id)
		})
	case k.DB.Now().Sub(t.abandoned) > traceLifetime:
		k.Log.Warn("old MQTT topics could not be cleared", "origin", t.origin)
		return true, k.DB.Write(forget)
	}
	return false, nil
}

var errAllInUse = errors.New("all of the topics are in use")

// clear empties those of a trace's topics that no webhook uses.
func (k *Keeper) clear(ctx context.Context, t trace, setups []Setup) error {
	address, err := outbound.ParseAddress("url", t.origin)
	if err != nil {
		return err
	}
	ctx, cancel := outbound.Within(ctx, timeLimit)
	defer cancel()
	way, err := k.wayTo(ctx, address.Origin, t, setups)
	if err != nil {
		return err
	}
	var empty []broker.Message
	for _, topic := range k.unused(ctx, address.Origin, t.topics.all(), setups) {
		empty = append(empty, broker.Message{Topic: topic})
	}
	if len(empty) == 0 {
		return errAllInUse
	}
	conn, err := broker.Connect(ctx, k.Client, way)
	if err != nil {
		return err
	}
	if err := conn.Retain(ctx, empty...); err != nil {
		return err
	}
	conn.Close()
	return nil
}

// wayTo returns how to reach a trace's broker. If the old spelling of its address is no longer
// approved, the trace's webhook may still be there under another.
func (k *Keeper) wayTo(ctx context.Context, at outbound.Origin, t trace, setups []Setup) (broker.Options, error) {
	refusal := k.MayReach(at)
	if refusal == nil {
		login, err := k.loginOf(k.DB, t)
		return broker.Options{Broker: at, Login: login, ClientID: broker.NewClientID()}, err
	}
	for _, s := range setups {
		if s.Mode == Kept && s.Topics.Device == t.topics.Device && k.leadToOneBroker(ctx, at, s.Broker) {
			return broker.Options{Broker: s.Broker, Login: s.Login, ClientID: broker.NewClientID()}, nil
		}
	}
	return broker.Options{}, refusal
}

func (k *Keeper) unused(ctx context.Context, at outbound.Origin, topics []string, setups []Setup) []string {
	for _, s := range setups {
		theirs := s.Topics.all()
		used := func(topic string) bool { return slices.Contains(theirs, topic) }
		if slices.ContainsFunc(topics, used) && k.leadToOneBroker(ctx, at, s.Broker) {
			topics = slices.DeleteFunc(topics, used)
		}
	}
	return topics
}

// leadToOneBroker also knows a machine's name from its IP address. Whoever only
// respells the broker would otherwise have Home Assistant delete the sensors.
func (k *Keeper) leadToOneBroker(ctx context.Context, a, b outbound.Origin) bool {
	if SameBroker(a, b) {
		return true
	}
	if !sameProgram(a, b) {
		return false
	}
	ofA, _ := k.Client.Resolve(ctx, a.Host, a.Encrypted()) // a name that leads nowhere is no other's twin
	ofB, _ := k.Client.Resolve(ctx, b.Host, b.Encrypted())
	return slices.ContainsFunc(ofA, func(ip netip.Addr) bool { return slices.Contains(ofB, ip) })
}
