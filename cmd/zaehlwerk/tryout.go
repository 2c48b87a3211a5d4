package main

import (
	"fmt"
	"os"

	"zaehlwerk/app/base/input"
	"zaehlwerk/app/config"
	"zaehlwerk/app/transport/signature"
	"zaehlwerk/cmd/zaehlwerk/tryout"
)

type listenCommand struct {
	Secret string
}

func (c listenCommand) Run(in invocation) error {
	address := "127.0.0.1:8421" // ZAEHLWERK_LISTEN is the server's
	if in.given("listen") {
		given, err := config.ParseListen("--listen", input.Unquote(in.flags.Listen))
		if err != nil {
			return err
		}
		address = given
	}
	listener, err := listenOn(address)
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "Listening on http://%s/\n", listener.Addr())
	return tryout.Listen(in.ctx, listener, signature.Secret(input.Unquote(c.Secret)), os.Stdout)
}

type demoCommand struct{}

func (demoCommand) Run(in invocation) error {
	cfg, err := in.flags.Parse()
	if err != nil {
		return err
	}
	listener, err := listenOn(cfg.Listen)
	if err != nil && !in.given("listen") { // a real server may have the port
		listener, err = listenOn("127.0.0.1:0")
	}
	if err != nil {
		return err
	}
	return tryout.Demo(in.ctx, listener, cfg.Flags, os.Stdout)
}
