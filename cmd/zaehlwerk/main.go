// Command zaehlwerk runs the Zählwerk server and manages its data.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"reflect"
	"slices"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
	_ "golang.org/x/crypto/x509roots/fallback" // for systems without root certificates

	"zaehlwerk/app"
	"zaehlwerk/app/config"
	"zaehlwerk/app/fault"
	"zaehlwerk/app/i18n"
)

// version is set by the linker in a release.
var version = "dev"

type commandLine struct {
	config.Flags `group:"Settings:"`

	Serve   serveCommand   `cmd:"" default:"withargs" help:"Run the server (the default)."`
	Demo    demoCommand    `cmd:"" help:"Run a throwaway household that scans some letters."`
	Listen  listenCommand  `cmd:"" help:"Receive messages, and print whether their signature holds."`
	User    userCommands   `cmd:"" help:"Manage users."`
	Key     keyCommands    `cmd:"" help:"Manage API keys."`
	Upkeep  upkeepCommands `embed:""`
	Health  healthCommand  `cmd:"" help:"Ask the running server whether it works."`
	Version versionCommand `cmd:"" help:"Print the version."`
}

// invocation is what every command gets.
type invocation struct {
	ctx    context.Context // ends with SIGINT or SIGTERM
	flags  config.Flags
	parsed *kong.Context
}

func main() { os.Exit(run()) }

func run() int {
	var cli commandLine
	parsed := kong.Parse(&cli, kong.Name("zaehlwerk"), kong.NamedMapper("switch", switchFlag{}),
		kong.Description("Zählwerk pushes a household's document counters to its smart home."))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends it at once
	slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, nil)))
	if err := parsed.Run(invocation{ctx, cli.Flags, parsed}); err != nil {
		report(err)
		return 1
	}
	return 0
}

// report prints each error on a line, a fault in the locale's language.
func report(err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok { //nolint:errorlint // only the top is taken apart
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

// given reports whether a flag was on the command line.
func (in invocation) given(flag string) bool {
	return slices.ContainsFunc(in.parsed.Path, func(p *kong.Path) bool { return p.Flag != nil && p.Flag.Name == flag })
}

// with runs fn on the data folder, opened by app.Open or app.Attach.
func (in invocation) with(open func(config.Config, app.Options) (*app.App, error), fn func(*app.App) error) error {
	cfg, err := in.flags.Parse()
	if err != nil {
		return err
	}
	a, err := open(cfg, app.Options{Version: version})
	if err != nil {
		return err
	}
	return errors.Join(fn(a), a.Close())
}

// switchFlag reads a [config.Switch], whose value may be left out.
type switchFlag struct{}

func (switchFlag) IsBool() bool { return true }

func (switchFlag) Decode(ctx *kong.DecodeContext, target reflect.Value) error {
	target.SetString("true")
	if ctx.Scan.Peek().Type == kong.FlagValueToken {
		target.SetString(ctx.Scan.Pop().String())
	}
	return nil
}

type versionCommand struct{}

func (versionCommand) Run() error {
	_, err := fmt.Println("zaehlwerk", version)
	return err
}
