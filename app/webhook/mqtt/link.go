package mqtt

import (
	"context"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/transport/broker"
	"zaehlwerk/app/transport/outbound"
)

const (
	longestReconnectPause = 30 * time.Second
	// maxCueDelay spreads the answers to Home Assistant's start, as it asks of all devices.
	maxCueDelay = 2 * time.Second
)

// Status is how a webhook's connection is doing.
type Status struct {
	Connected bool
	// NumbersConfirmed says that the numbers came back on this connection.
	NumbersConfirmed bool
	// Unconfirmed lists the topics whose last message did not come back.
	Unconfirmed []string
}

// link is one webhook's way to its broker, for as long as its [Setup] holds.
type link struct {
	Setup
	brokers *Brokers
	// clientID is the same for each connection, so that the broker drops one that it still takes for alive.
	clientID string

	ctx   context.Context
	stop  context.CancelFunc
	ended chan struct{}

	content atomic.Pointer[Content]
	status  atomic.Pointer[Status]
	// changed asks to publish what differs, cued to publish everything, and
	// mended says that an attempt has made the connection.
	changed, cued, mended signal

	// talking is a lock that is held for an exchange with the broker, so for at most one time limit.
	// It guards the fields below.
	talking chan struct{}
	conn    *broker.Conn
	// delivered are the numbers of the last attempt, if that succeeded.
	delivered string
	// away holds from a failure to connect until [Dependencies.Reached] has been told that the broker is back.
	away bool
	// failure is the zero value while the last exchange has succeeded.
	failure failure
	// healthy says that [Dependencies.Lapsed] has been told of a success.
	healthy bool
	// toldCameBack is what [Dependencies.ReadBack] last heard of the numbers' read-back, if anything.
	toldCameBack *bool
}

// failure is a run of failed exchanges.
type failure struct {
	first, last time.Time
	cause       i18n.Message
}

// newLink makes a link that is locked until [link.run] begins.
func newLink(ctx context.Context, brokers *Brokers, p Publisher) *link {
	l := &link{
		Setup: p.Setup, brokers: brokers, clientID: broker.NewClientID(), away: true,
		ended: make(chan struct{}), changed: newSignal(), cued: newSignal(), mended: newSignal(),
		talking: make(chan struct{}, 1),
	}
	l.ctx, l.stop = context.WithCancel(ctx)
	l.content.Store(&p.Content)
	l.status.Store(&Status{})
	l.lock()
	return l
}

func (l *link) lock()   { l.talking <- struct{}{} }
func (l *link) unlock() { <-l.talking }

func (l *link) show(content Content) {
	l.content.Store(&content)
	l.changed.raise() // also for the same content: a late read-back may allow availability by now
}

// run lives until the link is stopped. It starts once the webhook's last link has said "offline".
func (l *link) run(predecessor *link) {
	defer close(l.ended)
	if predecessor != nil {
		<-predecessor.ended
	}
	l.unlock()
	if l.Mode == Kept {
		l.keepConnected()
	}
	<-l.ctx.Done()
	l.lock()
	defer l.unlock()
	l.disconnect()
}

func (l *link) keepConnected() {
	anew := false
	for l.ctx.Err() == nil {
		conn, failingSince := l.maintain(anew)
		anew = false
		if conn == nil {
			l.awaitNextTry(time.Since(failingSince))
			continue
		}
		select {
		case <-l.ctx.Done():
		case <-l.changed:
		case <-conn.Lost():
			sleep(l.ctx, pause(0, longestReconnectPause))
		case <-l.cued:
			anew = sleep(l.ctx, rand.N(maxCueDelay)) //nolint:gosec // it only spreads load
		}
	}
}

func (l *link) awaitNextTry(away time.Duration) {
	select {
	case <-l.ctx.Done():
	case <-l.mended:
	case <-time.After(pause(away, longestReconnectPause)):
	}
}

// maintain brings the broker up to date, and returns the connection if there is one.
func (l *link) maintain(anew bool) (conn *broker.Conn, failingSince time.Time) {
	l.lock()
	defer l.unlock()
	ctx, cancel := outbound.Within(l.ctx, timeLimit)
	defer cancel()

	// Numbers that are neither delivered nor known to be current wait for their message.
	numbers := l.delivered
	if numbers == "" {
		numbers = l.content.Load().Numbers
	}
	err := l.publish(ctx, numbers, anew)
	if l.ctx.Err() != nil {
		return nil, l.failure.first
	}
	l.note(err)
	if l.conn != nil && l.away {
		l.away = false
		l.brokers.logFailure("move a retry up", l.brokers.Reached(l.Webhook))
	}
	return l.conn, l.failure.first
}

// deliver makes an attempt. It makes none if the link was stopped meanwhile.
func (l *link) deliver(ctx context.Context, numbers string) (outcome outbound.Outcome, made bool) {
	asked := time.Now()
	l.lock()
	defer l.unlock()
	if l.ctx.Err() != nil {
		return outcome, false
	}
	// A try that failed while this one waited has used up its time, and says the same.
	if l.conn == nil && l.failure.last.After(asked) {
		l.delivered = ""
		return outbound.Outcome{Cause: l.failure.cause}, true
	}
	err := l.publish(ctx, numbers, true)
	l.note(err)
	if err != nil {
		l.delivered = ""
		outcome.Cause = fault.Of(err).Message
	} else {
		l.delivered, l.away = numbers, false
		outcome.Unconfirmed = l.conn.Verdict(l.Topics.Prefix) != broker.Confirmed
		l.mended.raise()
	}
	if l.Mode == OnDemand {
		l.disconnect()
	}
	return outcome, true
}

// note keeps how an exchange went. It logs a lasting failure once.
func (l *link) note(err error) {
	if l.Mode != Kept {
		return
	}
	l.status.Store(l.currentStatus())
	if err == nil {
		l.tellReadBack()
	}
	if err == nil && l.healthy {
		return
	}
	log := l.brokers.Log.With("webhook", l.Webhook.String(), "origin", l.Broker.String())
	wasFailing := !l.failure.cause.IsZero()
	if err == nil {
		l.failure = failure{}
	} else {
		l.failure.last, l.failure.cause = time.Now(), fault.Of(err).Message
	}
	switch {
	case err != nil && !wasFailing:
		l.failure.first = time.Now()
		log.Warn("a broker cannot be kept up to date", "cause", l.failure.cause.In(i18n.English))
	case err == nil && wasFailing:
		log.Info("a broker is up to date again")
	}
	// A full disk says so by itself, and the next exchange tries again.
	untold := l.brokers.Lapsed(l.Webhook, l.failure.cause)
	l.healthy = err == nil && untold == nil
}
