package receiver

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net"
	"time"

	"github.com/eclipse/paho.mqtt.golang/packets"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/transport/outbound"
)

const (
	mqttVersion311 = 4
	// maxAcknowledgement is the body of the only packets that a broker owes a publisher.
	maxAcknowledgement = 2
)

var errNoAcknowledgement = errors.New("the packet is not the acknowledgement that was due")

// retained is a message that the broker keeps for later subscribers.
type retained struct {
	topic   string
	payload []byte
}

// publish connects, has each message acknowledged (QoS 1) and leaves. Messages
// are minutes or days apart, so no connection is kept between attempts.
func publish(ctx context.Context, d Delivery, messages []retained) outbound.Outcome {
	broker, err := outbound.ParseAddress("url", d.URL)
	var conn net.Conn
	if err == nil {
		conn, err = d.Client.Dial(ctx, broker.Origin)
	}
	if err != nil {
		return outbound.Outcome{Cause: outbound.Diagnose(ctx, err, broker.Origin.Host, false)}
	}
	defer conn.Close() //nolint:errcheck // the acknowledgements have decided
	defer context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now()) })()

	if err := (mqttSession{conn}).run(d.Login, messages); err != nil {
		cause := outbound.Diagnose(ctx, err, broker.Origin.Host, true)
		if cause.Key == outbound.HungUp {
			cause = i18n.M("mqtt.hung_up", cause.Args...)
		}
		return outbound.Outcome{Cause: cause}
	}
	return outbound.Outcome{}
}

// mqttSession speaks MQTT 3.1.1, which every broker knows.
type mqttSession struct{ conn net.Conn }

func (s mqttSession) run(login Login, messages []retained) error {
	if err := s.connect(login); err != nil {
		return err
	}
	var id uint16
	for _, message := range messages {
		id++
		ack, err := exchange[*packets.PubackPacket](s, &packets.PublishPacket{
			FixedHeader: packets.FixedHeader{MessageType: packets.Publish, Qos: 1, Retain: true},
			MessageID:   id, TopicName: message.topic, Payload: message.payload,
		})
		if err != nil || ack.MessageID != id {
			return cmp.Or(err, errNoAcknowledgement)
		}
	}
	_ = packets.NewControlPacket(packets.Disconnect).Write(s.conn) // a courtesy: all has arrived
	return nil
}

func (s mqttSession) connect(login Login) error {
	user := cmp.Or(login.User, login.Token) // brokers that use tokens expect them there
	ack, err := exchange[*packets.ConnackPacket](s, &packets.ConnectPacket{
		FixedHeader:  packets.FixedHeader{MessageType: packets.Connect},
		ProtocolName: "MQTT", ProtocolVersion: mqttVersion311, CleanSession: true, Keepalive: 30,
		// Every broker takes 23 letters and digits, and throws out an earlier client of the same name.
		ClientIdentifier: ("zaehlwerk" + rand.Text())[:23],
		UsernameFlag:     user != "", Username: user,
		PasswordFlag: login.Password != "", Password: []byte(login.Password),
	})
	if err != nil {
		return err
	}
	switch ack.ReturnCode {
	case packets.Accepted:
		return nil
	case packets.ErrRefusedBadUsernameOrPassword, packets.ErrRefusedNotAuthorised:
		return fault.New(fault.Forbidden, "mqtt.denied")
	}
	return fault.New(fault.Unavailable, "mqtt.unavailable")
}

// exchange sends a packet and reads its acknowledgement.
func exchange[Ack packets.ControlPacket](s mqttSession, packet packets.ControlPacket) (ack Ack, err error) {
	if err := packet.Write(s.conn); err != nil {
		return ack, err
	}
	reply, err := packets.ReadPacketWithLimit(s.conn, maxAcknowledgement)
	ack, ok := reply.(Ack)
	if !ok {
		err = cmp.Or(err, errNoAcknowledgement)
	}
	return ack, err
}
