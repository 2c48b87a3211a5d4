package apptest

import (
	"maps"
	"net"
	"slices"
	"strings"
	"sync"

	"github.com/eclipse/paho.mqtt.golang/packets"
)

// Broker is an MQTT 3.1.1 broker without persistence. Like Mosquitto, it
// acknowledges what its access list forbids, and then drops it.
type Broker struct {
	URL string
	net *Network

	mu        sync.Mutex
	rules     BrokerRules
	listener  net.Listener
	sessions  map[*brokerSession]bool
	retained  map[string]string
	published []string
}

// BrokerRules say what a broker refuses. The zero value refuses nothing.
type BrokerRules struct {
	// User and Password, if set, are the only login.
	User, Password string
	// MayWrite and MayRead, if set, are the access list.
	MayWrite, MayRead func(topic string) bool
	// Falter, if set, is asked before each publish whether to hang up or fall silent.
	Falter func() (hangUp, silent bool)
}

type brokerSession struct {
	conn   net.Conn
	outbox chan packets.ControlPacket
	topics map[string]bool
	will   *packets.ConnectPacket
	silent bool
}

// Broker starts a broker at an address.
func (w *World) Broker(url string) *Broker {
	b := &Broker{URL: url, net: w.Net, sessions: map[*brokerSession]bool{}, retained: map[string]string{}}
	b.Start()
	w.Net.own(b)
	return b
}

// Start starts the broker again after Close.
func (b *Broker) Start() {
	b.mu.Lock()
	defer b.mu.Unlock()
	listener := b.net.Listen(b.URL)
	b.listener = listener
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go b.serve(conn)
		}
	}()
}

// Close takes the broker off the network. It keeps what is retained, and publishes no will.
func (b *Broker) Close() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	for s := range b.sessions {
		s.will = nil
		_ = s.conn.Close()
	}
	return b.listener.Close()
}

// Kill is Close for a broker that forgets all.
func (b *Broker) Kill() {
	_ = b.Close()
	b.mu.Lock()
	defer b.mu.Unlock()
	clear(b.retained)
}

// Follow sets the rules from now on.
func (b *Broker) Follow(rules BrokerRules) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.rules = rules
}

// Retained returns what the broker holds under a topic.
func (b *Broker) Retained(topic string) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.retained[topic]
}

// Topics lists the topics that hold something, in order and with spaces between them.
func (b *Broker) Topics() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return strings.Join(slices.Sorted(maps.Keys(b.retained)), " ")
}

// Take returns what clients have published since the last call, each as "topic payload".
func (b *Broker) Take() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	published := b.published
	b.published = nil
	return published
}

// Connections counts the clients.
func (b *Broker) Connections() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.sessions)
}

// Publish publishes as another client would.
func (b *Broker) Publish(topic, payload string, retain bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.route(topic, payload, retain)
}

func (b *Broker) serve(conn net.Conn) {
	s := &brokerSession{conn: conn, outbox: make(chan packets.ControlPacket, 256), topics: map[string]bool{}}
	go func() { // a pipe has no buffer, so the broker must not write where it reads
		for packet := range s.outbox {
			_ = packet.Write(conn)
		}
		_ = conn.Close()
	}()
	for {
		packet, _ := packets.ReadPacket(conn) // nil ends the session
		if !b.handle(s, packet) {
			break
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.sessions, s)
	close(s.outbox)
	if s.will != nil && allows(b.rules.MayWrite, s.will.WillTopic) {
		b.route(s.will.WillTopic, string(s.will.WillMessage), s.will.WillRetain)
	}
}

// handle reports whether the session goes on.
func (b *Broker) handle(s *brokerSession, packet packets.ControlPacket) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if s.silent {
		return packet != nil
	}
	switch packet := packet.(type) {
	case *packets.ConnectPacket:
		return b.connect(s, packet)
	case *packets.PublishPacket:
		return b.publish(s, packet)
	case *packets.SubscribePacket:
		b.subscribe(s, packet)
		return true
	case *packets.PingreqPacket:
		s.outbox <- packets.NewControlPacket(packets.Pingresp)
		return true
	case *packets.DisconnectPacket:
		s.will = nil
	}
	return false
}

func (b *Broker) connect(s *brokerSession, packet *packets.ConnectPacket) bool {
	code := packet.Validate()
	switch {
	case packet.ProtocolVersion != 4 || len(packet.ClientIdentifier) > 23:
		code = packets.ErrRefusedIDRejected
	case b.rules.User != "" && (packet.Username != b.rules.User || string(packet.Password) != b.rules.Password):
		code = packets.ErrRefusedNotAuthorised
	}
	s.outbox <- &packets.ConnackPacket{FixedHeader: packets.FixedHeader{MessageType: packets.Connack}, ReturnCode: code}
	if code != packets.Accepted {
		return false
	}
	b.sessions[s] = true
	if packet.WillFlag {
		s.will = packet
	}
	return true
}

func (b *Broker) publish(s *brokerSession, packet *packets.PublishPacket) bool {
	if b.rules.Falter != nil {
		hangUp, silent := b.rules.Falter()
		s.silent = silent
		if hangUp || silent {
			return silent
		}
	}
	if packet.Qos != 1 || strings.ContainsAny(packet.TopicName, "+#") {
		return false
	}
	b.published = append(b.published, packet.TopicName+" "+string(packet.Payload))
	if allows(b.rules.MayWrite, packet.TopicName) {
		b.route(packet.TopicName, string(packet.Payload), packet.Retain)
	}
	s.outbox <- &packets.PubackPacket{
		FixedHeader: packets.FixedHeader{MessageType: packets.Puback}, MessageID: packet.MessageID,
	}
	return true
}

func (b *Broker) subscribe(s *brokerSession, packet *packets.SubscribePacket) {
	s.outbox <- &packets.SubackPacket{
		FixedHeader: packets.FixedHeader{MessageType: packets.Suback},
		MessageID:   packet.MessageID, ReturnCodes: packet.Qoss,
	}
	for _, topic := range packet.Topics {
		s.topics[topic] = true
		if payload := b.retained[topic]; payload != "" {
			b.forward(s, topic, payload, true)
		}
	}
}

func (b *Broker) route(topic, payload string, retain bool) {
	switch {
	case retain && payload == "":
		delete(b.retained, topic)
	case retain:
		b.retained[topic] = payload
	}
	for s := range b.sessions {
		if s.topics[topic] {
			b.forward(s, topic, payload, false)
		}
	}
}

func (b *Broker) forward(s *brokerSession, topic, payload string, retained bool) {
	if allows(b.rules.MayRead, topic) && !s.silent {
		s.outbox <- &packets.PublishPacket{
			FixedHeader: packets.FixedHeader{MessageType: packets.Publish, Retain: retained},
			TopicName:   topic, Payload: []byte(payload),
		}
	}
}

func allows(rule func(topic string) bool, topic string) bool { return rule == nil || rule(topic) }
