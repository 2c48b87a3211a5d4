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
func (b *Brokers) sweepTraces(ctx context.Context) {
	for {
		wait, err := b.sweep(ctx)
		if err != nil {
			b.logFailure("clear old topics", err)
			wait = longestSweepPause
		}
		var again <-chan time.Time
		if wait > 0 {
			again = time.After(wait)
		}
		select {
		case <-ctx.Done():
			return
		case <-b.traced:
		case <-again:
		}
	}
}

// sweep returns when to try again, or zero if nothing is left.
func (b *Brokers) sweep(ctx context.Context) (wait time.Duration, err error) {
	traces, err := db.All(b.DB, (*trace).fields, selectTraces)
	if err != nil || len(traces) == 0 {
		return 0, err
	}
	for _, t := range traces {
		setups, stable := b.stableSetups()
		if !stable || ctx.Err() != nil {
			return time.Second, nil
		}
		over, err := b.sweepOne(ctx, &t, setups)
		if err != nil {
			return 0, err
		}
		next := pause(b.DB.Now().Sub(t.abandoned), longestSweepPause)
		if !over && (wait == 0 || next < wait) {
			wait = next
		}
	}
	return wait, nil
}

// stableSetups returns the webhooks, unless one of them may still write to topics that it has left.
func (b *Brokers) stableSetups() (setups []Setup, stable bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Collect(maps.Values(b.setups)), b.looked && b.leaving == 0
}

// sweepOne does what a trace needs, and reports whether that is all.
func (b *Brokers) sweepOne(ctx context.Context, t *trace, setups []Setup) (over bool, err error) {
	forget := func(tx *db.Tx) error { return deleteTrace(tx, t.id) }
	owner := slices.IndexFunc(setups, t.isOf)
	switch {
	case owner >= 0 && setups[owner].Mode == Locked:
		return true, b.DB.Write(forget)
	case owner >= 0:
		return true, nil
	}

	err = b.clear(ctx, *t, setups)
	switch {
	case errors.Is(err, errAllInUse):
		// Until their new user has connected, this is the only record of them.
		return true, b.DB.Write(func(tx *db.Tx) error { return deleteTraceWithTwin(tx, t.id) })
	case err == nil, errors.Is(err, vault.ErrLost):
		return true, b.DB.Write(forget)
	case fault.Is(err, fault.Internal):
		return false, err
	case t.abandoned.IsZero():
		b.Log.Info("old MQTT topics will be cleared later", "origin", t.origin,
			"cause", fault.Of(err).Message.In(i18n.English))
		t.abandoned = b.DB.Now()
		return false, b.DB.Write(func(tx *db.Tx) error {
			return tx.Exec(`UPDATE mqtt_traces SET abandoned_at = ? WHERE id = ?`, t.abandoned, t.id)
		})
	case b.DB.Now().Sub(t.abandoned) > traceLifetime:
		b.Log.Warn("old MQTT topics could not be cleared", "origin", t.origin)
		return true, b.DB.Write(forget)
	}
	return false, nil
}

var errAllInUse = errors.New("all of the topics are in use")

// clear empties those of a trace's topics that no webhook uses.
func (b *Brokers) clear(ctx context.Context, t trace, setups []Setup) error {
	address, err := outbound.ParseAddress("url", t.origin)
	if err != nil {
		return err
	}
	ctx, cancel := outbound.Within(ctx, timeLimit)
	defer cancel()
	way, err := b.wayTo(ctx, address.Origin, t, setups)
	if err != nil {
		return err
	}
	var empty []broker.Message
	for _, topic := range b.unused(ctx, address.Origin, t.topics.all(), setups) {
		empty = append(empty, broker.Message{Topic: topic})
	}
	if len(empty) == 0 {
		return errAllInUse
	}
	conn, err := broker.Connect(ctx, b.Client, way)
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
func (b *Brokers) wayTo(ctx context.Context, at outbound.Origin, t trace, setups []Setup) (broker.Options, error) {
	refusal := b.MayReach(at)
	if refusal == nil {
		login, err := b.loginOf(b.DB, t)
		return broker.Options{Broker: at, Login: login, ClientID: broker.NewClientID()}, err
	}
	for _, s := range setups {
		if s.Mode == Kept && s.Topics.Device == t.topics.Device && b.leadToOneBroker(ctx, at, s.Broker) {
			return broker.Options{Broker: s.Broker, Login: s.Login, ClientID: broker.NewClientID()}, nil
		}
	}
	return broker.Options{}, refusal
}

func (b *Brokers) unused(ctx context.Context, at outbound.Origin, topics []string, setups []Setup) []string {
	for _, s := range setups {
		theirs := s.Topics.all()
		used := func(topic string) bool { return slices.Contains(theirs, topic) }
		if slices.ContainsFunc(topics, used) && b.leadToOneBroker(ctx, at, s.Broker) {
			topics = slices.DeleteFunc(topics, used)
		}
	}
	return topics
}

// leadToOneBroker also knows a machine's name from its IP address. Whoever only
// respells the broker would otherwise have Home Assistant delete the sensors.
func (b *Brokers) leadToOneBroker(ctx context.Context, one, other outbound.Origin) bool {
	if SameBroker(one, other) {
		return true
	}
	if !sameProgram(one, other) {
		return false
	}
	ofOne, _ := b.Client.Resolve(ctx, one.Host, one.Encrypted()) // a name that leads nowhere is no other's twin
	ofOther, _ := b.Client.Resolve(ctx, other.Host, other.Encrypted())
	return slices.ContainsFunc(ofOne, func(ip netip.Addr) bool { return slices.Contains(ofOther, ip) })
}
