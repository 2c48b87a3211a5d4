package tryout

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"zaehlwerk/app"
	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/field"
	"zaehlwerk/app/config"
	"zaehlwerk/app/entry"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/source"
	"zaehlwerk/app/source/folder"
	"zaehlwerk/app/transport/signature"
	"zaehlwerk/app/webhook"
)

// demoSpacing is shorter than the real 30 s, to keep the wait short.
const demoSpacing = "5s"

// Demo serves a throwaway household on the listener until ctx ends. Of the
// given settings it uses only the public address and the time zone.
func Demo(ctx context.Context, listener net.Listener, given config.Flags, out io.Writer) (err error) {
	home, err := os.MkdirTemp("", "zaehlwerk-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(home)) }()
	cfg, err := config.Flags{
		Data: filepath.Join(home, "data"), Listen: listener.Addr().String(), URL: given.URL, TZ: given.TZ, Spacing: demoSpacing,
	}.Parse()
	if err != nil {
		return err
	}
	a, err := app.Open(cfg, app.Options{Log: slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, a.Close()) }()
	receiver, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	h := household{App: a, scans: filepath.Join(home, "scans"), password: strings.ToLower(rand.Text()[:12])}
	secret, err := h.furnish(ctx, "http://"+receiver.Addr().String()+"/zaehlwerk")
	if err != nil {
		return errors.Join(err, receiver.Close())
	}
	pages, _ := a.Site.Public("/")
	log.New(out, "", 0).Printf("Pages:   %s (name demo, password %s)\nScanner: %s (drop files in, or delete some)\n"+
		"Messages keep a spacing of %s here instead of 30s. Ctrl-C ends the demo and removes its data.\n\n",
		pages, h.password, h.scans, demoSpacing)

	ctx, cancel := context.WithCancel(ctx)
	var aside sync.WaitGroup
	var listenErr, scanErr error
	aside.Go(func() { listenErr = Listen(ctx, receiver, secret, out) })
	aside.Go(func() { scanErr = h.scan(ctx, log.New(out, "", log.Ltime)) })
	err = a.Run(ctx, listener)
	cancel()
	aside.Wait()
	return errors.Join(err, listenErr, scanErr)
}

type household struct {
	*app.App
	scans, password string
}

// furnish adds a user with a few entries, the scanner folder and a webhook.
func (h household) furnish(ctx context.Context, receiver string) (signature.Secret, error) {
	user, err := h.Accounts.Create(audit.System, account.Draft{Name: "demo", Admin: true}, h.password)
	if err != nil {
		return "", err
	}
	today := calendar.DayOf(h.DB.Now(), h.Config.Zone)
	for _, e := range []entry.Entry{
		{Kind: entry.Deadline, Title: "Kfz-Steuer überweisen", Due: today.Add(-2)},
		{Kind: entry.Deadline, Title: "Handyvertrag kündigen", Due: today.Add(5)},
		{Kind: entry.Task, Title: "Zählerstand melden", Due: today.Add(2)},
		{Kind: entry.Task, Title: "Belege für die Steuer sortieren"},
	} {
		if _, err := h.Entries.Create(user.Acting(), entry.Draft{Kind: new(string(e.Kind)), Title: &e.Title, Due: new(string(e.Due))}); err != nil {
			return "", err
		}
	}
	if err := os.Mkdir(h.scans, 0o700); err != nil {
		return "", err
	}
	scanner := source.Draft{Kind: &folder.Kind.Name, Name: new("Scanner"), Fields: field.Values{}.With("pfad", h.scans)}
	if _, err := h.Sources.Create(ctx, user.Acting(), scanner); err != nil {
		return "", err
	}
	_, secret, err := h.Webhooks.Create(user.Acting(), webhook.Draft{Name: new("Terminal"), URL: &receiver})
	return secret, err
}

// scan drops two batches of letters into the folder.
func (h household) scan(ctx context.Context, lines *log.Logger) error {
	scanned := 0
	for _, batch := range []struct {
		pause   time.Duration
		letters int
	}{{2 * time.Second, 3}, {6 * time.Second, 20}} {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(batch.pause):
		}
		lines.Printf("scanning %d letters", batch.letters)
		for range batch.letters {
			scanned++
			if err := os.WriteFile(filepath.Join(h.scans, fmt.Sprintf("brief-%02d.pdf", scanned)), []byte("%PDF-1.4\n"), 0o600); err != nil {
				return err
			}
		}
	}
	return nil
}
