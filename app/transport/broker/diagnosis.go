package broker

import (
	"context"
	"errors"
	"io"
	"syscall"

	"github.com/eclipse/paho.mqtt.golang/packets"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/transport/outbound"
)

// errHungUp stands for whatever ended a connection that had worked.
var errHungUp = io.ErrUnexpectedEOF

func dialFailure(ctx context.Context, err error, broker outbound.Origin) error {
	cause := outbound.Diagnose(ctx, err, broker.Host, false)
	if broker.Encrypted() && errors.Is(err, syscall.ECONNREFUSED) {
		cause = cause.Then(i18n.M("mqtt.maybe_plain"))
	}
	return &fault.Error{Kind: fault.Unavailable, Message: cause}
}

func (c *Conn) failure(ctx context.Context, err error) error {
	switch {
	case errors.Is(err, packets.ErrorRefusedBadUsernameOrPassword), errors.Is(err, packets.ErrorRefusedNotAuthorised):
		return fault.New(fault.Forbidden, "mqtt.denied")
	case errors.Is(err, packets.ErrorRefusedBadProtocolVersion), errors.Is(err, packets.ErrorRefusedIDRejected),
		errors.Is(err, packets.ErrorRefusedServerUnavailable):
		return fault.New(fault.Unavailable, "mqtt.unavailable")
	}
	cause := outbound.Diagnose(ctx, err, c.options.Broker.Host, true)
	if cause.Key == outbound.HungUp {
		cause = i18n.M("mqtt.hung_up", cause.Args...)
	}
	return &fault.Error{Kind: fault.Unavailable, Message: cause}
}
