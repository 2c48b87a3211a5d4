package tryout

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"log"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"zaehlwerk/app"
	"zaehlwerk/app/config"
	"zaehlwerk/views"
)

// demoSpacing is shorter than the real 30 s, to keep the wait short.
const demoSpacing = "5s"

const welcome = `List:    %s (name Anna or Ben, password %s)
Phone:   %s (its daily summary comes in about a minute)
Display: %s
Scanner: %s (drop files in, or delete some)
Messages stay on this machine, and keep a spacing of %s instead of 30s. Ctrl-C ends the demo and removes its data.

`

// Demo serves a throwaway household on the listener until ctx ends. Of the
// given settings it uses only the public address and the time zone.
func Demo(ctx context.Context, listener net.Listener, given config.Flags, out io.Writer) (err error) {
	home, err := os.MkdirTemp("", "zaehlwerk-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(home)) }()
	cfg, err := config.Flags{
		Data: filepath.Join(home, "data"), Listen: listener.Addr().String(), Spacing: demoSpacing,
		URL: given.URL, TZ: given.TZ,
	}.Parse()
	if err != nil {
		return err
	}
	warnings := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))
	a, err := app.Open(cfg, app.Options{Log: warnings})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, a.Close()) }()
	h := &household{App: a, scans: filepath.Join(home, "scans"), password: strings.ToLower(rand.Text()[:12])}
	return h.live(ctx, listener, out)
}

// live furnishes the household, and runs it with its receivers and its scanner until ctx ends.
func (h *household) live(ctx context.Context, listener net.Listener, out io.Writer) error {
	lamp, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	ntfy, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return errors.Join(err, lamp.Close())
	}
	phonePage := "http://" + ntfy.Addr().String() + "/"
	if err := h.furnish(ctx, "http://"+lamp.Addr().String()+"/zaehlwerk", phonePage+phoneTopic); err != nil {
		return errors.Join(err, lamp.Close(), ntfy.Close())
	}
	list, _ := h.Site.Public(views.OverviewPath)
	display, _ := h.Site.Public(views.DisplayPath + h.displayKey)
	log.New(out, "", 0).Printf(welcome, list, h.password, phonePage, display, h.scans, demoSpacing)

	ctx, cancel := context.WithCancel(ctx)
	lines := log.New(out, "", log.Ltime)
	annas := &phone{zone: h.Config.Zone, lines: lines}
	var aside sync.WaitGroup
	var lampErr, phoneErr, scanErr error
	aside.Go(func() { lampErr = Listen(ctx, lamp, h.lampSecret, out) })
	aside.Go(func() { phoneErr = serve(ctx, ntfy, annas.handler()) })
	aside.Go(func() { scanErr = h.scan(ctx, lines) })
	err = h.Run(ctx, listener)
	cancel()
	aside.Wait()
	return errors.Join(err, lampErr, phoneErr, scanErr)
}
