// Command zaehlwerk runs the Zählwerk server and manages its data.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"zaehlwerk/app"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/config"
)

// version is set by the linker in a release.
var version = "dev"

// invocation is what every command gets.
type invocation struct {
	ctx   context.Context // ends with SIGINT or SIGTERM
	flags config.Flags
	// given reports whether a flag was on the command line.
	given func(flag string) bool
}

func main() { os.Exit(run()) }

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends it at once
	slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, nil)))
	if err := commandLine().ExecuteContext(ctx); err != nil {
		report(err)
		return 1
	}
	return 0
}

// report prints each error on a line, a fault in the locale's language.
func report(err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, part := range joined.Unwrap() {
			report(part)
		}
		return
	}
	text := err.Error()
	if f, ok := errors.AsType[*fault.Error](err); ok && strings.HasPrefix(os.Getenv("LANG"), "de") {
		text = f.In(i18n.German)
	}
	fmt.Fprintln(os.Stderr, "zaehlwerk:", text)
}

// with runs fn on the data folder, opened by app.Open or app.Attach.
func (in invocation) with(open func(config.Config, app.Options) (*app.App, error), fn func(*app.App) error) error {
	cfg, err := in.flags.Parse()
	if err != nil {
		return err
	}
	for _, warning := range cfg.Warnings(os.Environ()) {
		slog.Warn(warning.Error())
	}
	a, err := open(cfg, app.Options{Version: version})
	if err != nil {
		return err
	}
	return errors.Join(fn(a), a.Close())
}

type versionCommand struct{}

func (versionCommand) Run(invocation) error {
	_, err := fmt.Println("zaehlwerk", version)
	return err
}
