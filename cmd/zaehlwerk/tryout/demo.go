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

const welcome = `List:     %s (name Anna or Ben, password %s)
Phone:    %s (its daily summary comes in about a minute)
Display:  %s
Calendar: %s
Scanner:  %s (drop files in, or delete some)
Paperless and the phone are played by the demo, and all messages stay on this machine.
They keep a spacing of %s instead of 30s. Ctrl-C ends the demo and removes its data.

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

// live furnishes the household, and runs it with its neighbours and its scanner until ctx ends.
func (h *household) live(ctx context.Context, listener net.Listener, out io.Writer) (err error) {
	var lamp, ntfy, letters net.Listener
	for _, neighbour := range []*net.Listener{&lamp, &ntfy, &letters} {
		*neighbour, err = net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return err
		}
		defer func() { _ = (*neighbour).Close() }() // its server may have closed it
	}
	ctx, cancel := context.WithCancel(ctx)
	var aside sync.WaitGroup
	var archiveErr, lampErr, phoneErr, scanErr error
	defer func() {
		cancel()
		aside.Wait()
		err = errors.Join(err, archiveErr, lampErr, phoneErr, scanErr)
	}()

	// A source is read as it is saved, so the archive comes first.
	aside.Go(func() { archiveErr = serve(ctx, letters, newArchive(h.today()).handler()) })
	if err := h.furnish(ctx, urlOf(letters), urlOf(lamp)+"zaehlwerk", urlOf(ntfy)+phoneTopic); err != nil {
		return err
	}
	list, _ := h.Site.Public(views.OverviewPath)
	display, _ := h.Site.Public(views.DisplayPath + h.displayKey)
	calendar, _ := h.Site.Public(views.CalendarPath + h.calendarKey + views.CalendarEnding)
	log.New(out, "", 0).Printf(welcome, list, h.password, urlOf(ntfy), display, calendar, h.scans, demoSpacing)

	lines := log.New(out, "", log.Ltime)
	annas := &phone{zone: h.Config.Zone, lines: lines}
	aside.Go(func() { lampErr = Listen(ctx, lamp, h.lampSecret, out) })
	aside.Go(func() { phoneErr = serve(ctx, ntfy, annas.handler()) })
	aside.Go(func() { scanErr = h.scan(ctx, lines) })
	return h.Run(ctx, listener)
}

func urlOf(listener net.Listener) string { return "http://" + listener.Addr().String() + "/" }
