// Package broker is a connection to an MQTT broker, over the guarded dialer.
//
// It speaks MQTT 3.1.1, which every broker knows. In that version a broker may
// acknowledge a message and drop it, so [Conn.ReadBack] asks for it again. A
// connection that is lost stays lost: its user decides when to make the next.
//
// Every error is a fault that names cause and next step.
package broker

import (
	"context"
	"crypto/rand"
	"net"
	"net/url"
	"time"

	paho "github.com/eclipse/paho.mqtt.golang"

	"zaehlwerk/app/transport/outbound"
)

const (
	version311 = 4
	// atLeastOnce is the quality of service at which a broker acknowledges.
	atLeastOnce = 1

	// A broker publishes the will after one and a half times keepAlive of silence.
	keepAlive = 30 * time.Second
	// writeLimit is also how long paho sits on a message while the connection breaks.
	writeLimit = time.Second
	// farewellLimit keeps a stop short. If it runs out, the broker publishes the will itself.
	farewellLimit = 500 * time.Millisecond
	// maxPacket is far above all that is read back, and bounds what a broker can make us hold.
	maxPacket = 64 << 10
)

// Login is what a broker asks for. The zero value is none.
type Login struct {
	User     string `json:"benutzer"`
	Password string `json:"passwort"`
}

// Message is a payload under a topic. Retaining an empty one makes the broker forget the topic.
type Message struct{ Topic, Payload string }

// Options describe a connection.
type Options struct {
	Broker outbound.Origin
	Login  Login
	// ClientID is from [NewClientID]. A broker ends an older connection that has the same.
	ClientID string
	// Will, if it has a topic, is retained when the connection ends in any way.
	Will Message
	// Heard, if set, gets what others publish on the subscribed topics. It must not block.
	Heard func(Message)
}

// NewClientID makes an id of the 23 letters and digits that every broker takes.
func NewClientID() string { return ("zaehlwerk" + rand.Text())[:23] }

// Conn is one connection. One goroutine at a time may use it.
type Conn struct {
	options Options
	socket  net.Conn
	client  paho.Client
	lost    chan struct{}
	echoes  *echoes
}

// Connect dials a broker and signs in, within a context from [outbound.Within].
func Connect(ctx context.Context, dialer *outbound.Client, options Options) (*Conn, error) {
	socket, err := dialer.Dial(ctx, options.Broker)
	if err != nil {
		return nil, dialFailure(ctx, err, options.Broker)
	}
	c := &Conn{options: options, socket: socket, lost: make(chan struct{}), echoes: newEchoes()}
	c.client = paho.NewClient(c.clientOptions())

	keep := context.AfterFunc(ctx, func() { _ = socket.Close() })
	signIn := c.client.Connect()
	<-signIn.Done()
	inTime := keep()
	switch {
	case signIn.Error() != nil:
		return nil, c.failure(ctx, signIn.Error())
	case !inTime:
		c.client.Disconnect(0)
		return nil, c.failure(ctx, ctx.Err())
	}
	return c, nil
}

func (c *Conn) clientOptions() *paho.ClientOptions {
	o := paho.NewClientOptions().
		AddBroker(c.options.Broker.String()).
		SetCustomOpenConnectionFn(func(*url.URL, paho.ClientOptions) (net.Conn, error) { return c.socket, nil }).
		SetProtocolVersion(version311).
		SetClientID(c.options.ClientID).
		SetUsername(c.options.Login.User).
		SetPassword(c.options.Login.Password).
		SetKeepAlive(keepAlive).
		SetWriteTimeout(writeLimit).
		SetMaxIncomingPacketSize(maxPacket).
		SetAutoReconnect(false).
		SetConnectionLostHandler(func(paho.Client, error) { close(c.lost) }).
		SetDefaultPublishHandler(c.receive)
	if c.options.Will.Topic != "" {
		o.SetWill(c.options.Will.Topic, c.options.Will.Payload, atLeastOnce, true)
	}
	return o
}

func (c *Conn) receive(_ paho.Client, packet paho.Message) {
	message := Message{Topic: packet.Topic(), Payload: string(packet.Payload())}
	own := c.echoes.note(message, packet.Retained())
	if !own && !packet.Retained() && c.options.Heard != nil {
		c.options.Heard(message)
	}
}

// Lost is closed once the connection has broken.
func (c *Conn) Lost() <-chan struct{} { return c.lost }

// Retain publishes messages for the broker to keep, and waits until it has
// acknowledged all. After an error the connection is over.
func (c *Conn) Retain(ctx context.Context, messages ...Message) error {
	defer context.AfterFunc(ctx, c.cut)()
	tokens := make([]paho.Token, len(messages))
	for i, message := range messages {
		c.echoes.expect(message)
		tokens[i] = c.client.Publish(message.Topic, atLeastOnce, true, message.Payload)
	}
	return c.await(ctx, tokens...)
}

// Subscribe asks for what is retained and published under topics. A broker that
// forbids one stays silent on it. After an error the connection is over.
func (c *Conn) Subscribe(ctx context.Context, topics ...string) error {
	defer context.AfterFunc(ctx, c.cut)()
	filters := map[string]byte{}
	for _, topic := range topics {
		filters[topic] = 0
	}
	return c.await(ctx, c.client.SubscribeMultiple(filters, nil))
}

func (c *Conn) await(ctx context.Context, tokens ...paho.Token) error {
	for _, token := range tokens {
		select {
		case <-token.Done():
			if token.Error() == nil {
				continue
			}
		case <-c.lost:
		case <-ctx.Done():
		}
		c.cut()
		return c.failure(ctx, errHungUp)
	}
	return nil
}

// cut breaks the connection. Paho would take a closed socket for its own doing, and not wind down.
func (c *Conn) cut() { _ = c.socket.SetDeadline(time.Now()) }

// Close ends the connection. A broker drops the will of a client that takes
// leave, so it is published first.
func (c *Conn) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), farewellLimit)
	defer cancel()
	if c.options.Will.Topic != "" && c.Retain(ctx, c.options.Will) != nil {
		return
	}
	deadline, _ := ctx.Deadline()
	c.client.Disconnect(uint(max(time.Until(deadline).Milliseconds(), 0)))
}
