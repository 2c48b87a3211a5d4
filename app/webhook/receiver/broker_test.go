package receiver_test

import (
	"encoding/json"
	"io"
	"net"
	"strings"

	"github.com/eclipse/paho.mqtt.golang/packets"
)

// broker is an MQTT 3.1.1 broker with a password, and Home Assistant behind it.
// Its display holds the retained messages by topic.
type broker struct {
	display
	script *script
}

func (b *broker) serve(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		go b.talk(conn)
	}
}

func (b *broker) talk(conn net.Conn) {
	defer conn.Close() //nolint:errcheck // it is in memory
	for {
		packet, _ := packets.ReadPacket(conn) // nil ends the talk
		switch packet := packet.(type) {
		case *packets.ConnectPacket:
			ack := &packets.ConnackPacket{FixedHeader: packets.FixedHeader{MessageType: packets.Connack}, ReturnCode: packet.Validate()}
			if packet.ProtocolVersion != 4 || len(packet.ClientIdentifier) > 23 {
				ack.ReturnCode = packets.ErrRefusedIDRejected
			} else if packet.Username != goodUser || string(packet.Password) != goodPassword {
				ack.ReturnCode = packets.ErrRefusedNotAuthorised
			}
			if ack.Write(conn) != nil || ack.ReturnCode != packets.Accepted {
				return
			}
		case *packets.PublishPacket:
			if !b.take(conn, packet) {
				return
			}
		default:
			return
		}
	}
}

func (b *broker) take(conn net.Conn, packet *packets.PublishPacket) bool {
	proceed, hang := b.script.next()
	if hang {
		_, _ = io.Copy(io.Discard, conn)
	}
	if !proceed || packet.Qos != 1 || strings.ContainsAny(packet.TopicName, "+#") {
		return false
	}
	if packet.Retain {
		b.put(packet.TopicName, string(packet.Payload))
	}
	ack := packets.PubackPacket{FixedHeader: packets.FixedHeader{MessageType: packets.Puback}, MessageID: packet.MessageID}
	return ack.Write(conn) == nil
}

// shows returns the state of the sensor that Home Assistant discovers under an object id.
func (b *broker) shows(objectID string) string {
	var config struct {
		Topic    string `json:"state_topic"`
		Template string `json:"value_template"`
	}
	_ = json.Unmarshal([]byte(b.display.shows("homeassistant/sensor/"+objectID+"/config")), &config) // without one there is no sensor
	name := strings.TrimSuffix(strings.TrimPrefix(config.Template, "{{ value_json."), " }}")
	return string(numbersIn([]byte(b.display.shows(config.Topic)))[name])
}
