package mqtt

import (
	"context"
	"slices"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/transport/broker"
)

// publish connects if need be, and retains what this connection has not
// published yet or, with anew, everything. Empty numbers are left out.
func (l *link) publish(ctx context.Context, numbers string, anew bool) error {
	if err := l.connect(ctx); err != nil {
		return err
	}
	content := l.content.Load()
	availability := online
	if l.Mode == OnDemand {
		availability = offline
	}
	values := []broker.Message{
		{Topic: l.Topics.Prefix, Payload: numbers},
		{Topic: l.Topics.State(), Payload: content.State},
		{Topic: l.Topics.Availability(), Payload: availability},
	}
	if err := l.retain(ctx, values, anew); err != nil {
		return err
	}
	available := l.conn.Verdict(l.Topics.Availability()) == broker.Confirmed
	if err := l.retain(ctx, l.Topics.sensors(content.Language, available), anew); err != nil {
		return err
	}
	if l.conn.Verdict(l.Topics.Prefix) == broker.Dropped {
		return fault.New(fault.Forbidden, "mqtt.dropped", l.Topics.Prefix)
	}
	return nil
}

func (l *link) retain(ctx context.Context, messages []broker.Message, anew bool) error {
	messages = slices.DeleteFunc(messages, func(m broker.Message) bool {
		return m.Payload == "" || !anew && m.Payload == l.conn.Retained(m.Topic)
	})
	if len(messages) == 0 {
		return nil
	}
	topics := make([]string, len(messages))
	for i, message := range messages {
		topics[i] = message.Topic
	}
	err := l.conn.Retain(ctx, messages...)
	if err == nil {
		err = l.conn.ReadBack(ctx, topics...)
	}
	if err != nil {
		l.conn = nil
	}
	return err
}

func (l *link) connect(ctx context.Context) error {
	if l.conn != nil {
		select {
		case <-l.conn.Lost():
			l.conn = nil
		default:
			return nil
		}
	}
	conn, err := broker.Connect(ctx, l.brokers.Client, broker.Options{
		Broker: l.Broker, Login: l.Login, ClientID: l.clientID, Heard: l.hear,
		Will: broker.Message{Topic: l.Topics.Availability(), Payload: offline},
	})
	if err != nil {
		l.away = true
		return err
	}
	// The trace goes to disk before the topics are written, so that it outlives a crash.
	l.brokers.logFailure("note the topics in use", l.brokers.saveTrace(l.Setup))
	l.brokers.traced.raise() // an older trace of these topics may go now
	if err := conn.Subscribe(ctx, l.Topics.startCues()...); err != nil {
		return err
	}
	l.conn = conn
	return nil
}

func (l *link) disconnect() {
	if l.conn != nil {
		l.conn.Close()
		l.conn = nil
	}
}

// hear has everything published anew when Home Assistant starts, and when a
// topic is wiped or a late will of an earlier connection says "offline".
func (l *link) hear(message broker.Message) {
	started := slices.Contains(l.Topics.startCues(), message.Topic) && message.Payload == online
	wiped := slices.Contains(l.Topics.values(), message.Topic) && message.Payload == ""
	writtenOff := message == broker.Message{Topic: l.Topics.Availability(), Payload: offline}
	if started || wiped || writtenOff {
		l.cued.raise()
	}
}

func (l *link) currentStatus() *Status {
	if l.conn == nil {
		return &Status{}
	}
	confirmed := func(topic string) bool { return l.conn.Verdict(topic) == broker.Confirmed }
	unconfirmed := slices.DeleteFunc(l.Topics.all(), func(topic string) bool {
		return l.conn.Retained(topic) == "" || confirmed(topic)
	})
	return &Status{Connected: true, NumbersConfirmed: confirmed(l.Topics.Prefix), Unconfirmed: unconfirmed}
}

func (l *link) tellReadBack() {
	if l.conn.Retained(l.Topics.Prefix) == "" { // the numbers are not out yet
		return
	}
	cameBack := l.conn.Verdict(l.Topics.Prefix) == broker.Confirmed
	if l.toldCameBack != nil && *l.toldCameBack == cameBack {
		return
	}
	if l.brokers.ReadBack(l.Webhook, cameBack) == nil { // otherwise the next exchange tries again
		l.toldCameBack = &cameBack
	}
}
