package main

import (
	"errors"
	"net"
	"runtime/debug"
	"time"

	"zaehlwerk/app"
	"zaehlwerk/app/base/fault"
)

type serveCommand struct{}

func (serveCommand) Run(in invocation) error {
	return in.with(app.Open, func(a *app.App) error {
		listener, err := listenOn(a.Config.Listen)
		if err != nil {
			return err
		}
		go returnMemory()
		return a.Run(in.ctx, listener)
	})
}

// returnMemory hands unused heap back to the system. An idle process allocates
// too little for the runtime to get round to that.
func returnMemory() {
	for pause := time.Second; ; pause = time.Minute {
		time.Sleep(pause)
		debug.FreeOSMemory()
	}
}

func listenOn(address string) (net.Listener, error) {
	listener, err := net.Listen("tcp", address)
	if failed, ok := errors.AsType[*net.OpError](err); ok {
		return nil, fault.New(fault.Conflict, "start.listen", address, failed.Err.Error())
	}
	return listener, err
}
