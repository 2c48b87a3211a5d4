package main

import (
	"errors"
	"net"

	"zaehlwerk/app"
	"zaehlwerk/app/fault"
)

type serveCommand struct{}

func (serveCommand) Run(in invocation) error {
	return in.with(app.Open, func(a *app.App) error {
		listener, err := listenOn(a.Config.Listen)
		if err != nil {
			return err
		}
		return a.Run(in.ctx, listener)
	})
}

func listenOn(address string) (net.Listener, error) {
	listener, err := net.Listen("tcp", address)
	if failed, ok := errors.AsType[*net.OpError](err); ok {
		return nil, fault.New(fault.Conflict, "start.listen", address, failed.Err.Error())
	}
	return listener, err
}
