package broker

import (
	"context"
	"sync"
	"time"
)

// echoLimit is how long a read-back waits. Mosquitto takes about 45 ms.
const echoLimit = time.Second

// Verdict is what reading a message back has shown.
type Verdict int

// The verdicts.
const (
	// Unconfirmed means that nothing came back: the login may lack the right to write, or only that to read.
	Unconfirmed Verdict = iota
	// Dropped means that the broker still holds another payload.
	Dropped
	// Confirmed means that the same payload came back.
	Confirmed
)

// ReadBack asks for what was just retained under topics, and waits a moment for
// it. What comes later still changes its [Conn.Verdict].
func (c *Conn) ReadBack(ctx context.Context, topics ...string) error {
	// Each subscription, a repeated one too, has the broker send what it retains.
	if err := c.Subscribe(ctx, topics...); err != nil {
		return err
	}
	patience, cancel := context.WithTimeout(ctx, echoLimit)
	defer cancel()
	for _, topic := range topics {
		for c.Verdict(topic) != Confirmed {
			select {
			case <-c.echoes.arrived:
			case <-patience.Done():
				return nil
			case <-c.lost:
				return c.failure(ctx, errHungUp)
			}
		}
	}
	return nil
}

// Verdict says what is known of the last message that was retained under a topic.
func (c *Conn) Verdict(topic string) Verdict { return c.echoes.of(topic).verdict }

// Retained returns the last payload that this connection has published under a topic.
func (c *Conn) Retained(topic string) string { return c.echoes.of(topic).payload }

type echo struct {
	payload string
	verdict Verdict
}

// echoes compares what arrives with what was published.
type echoes struct {
	arrived chan struct{}

	mu      sync.Mutex
	byTopic map[string]echo
}

func newEchoes() *echoes {
	return &echoes{arrived: make(chan struct{}, 1), byTopic: map[string]echo{}}
}

func (e *echoes) of(topic string) echo {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.byTopic[topic]
}

func (e *echoes) expect(message Message) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.byTopic[message.Topic] = echo{payload: message.Payload}
}

// note takes a message from the broker, and reports whether it is the one that was published.
func (e *echoes) note(message Message, retained bool) (own bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	expected, published := e.byTopic[message.Topic]
	if !published {
		return false
	}
	own = message.Payload == expected.payload
	switch {
	case own:
		expected.verdict = Confirmed
	case retained && expected.verdict == Unconfirmed:
		expected.verdict = Dropped
	}
	e.byTopic[message.Topic] = expected
	select {
	case e.arrived <- struct{}{}:
	default:
	}
	return own
}
