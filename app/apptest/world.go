// Package apptest runs the whole app for tests: on a real database file, with
// real HTTP over a network in memory, under the fake clock of testing/synctest.
package apptest

import (
	"bytes"
	"context"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"zaehlwerk/app"
	"zaehlwerk/app/config"
	"zaehlwerk/app/transport/outbound"
)

// Epoch is what the wall clock shows when a world begins: a Tuesday morning.
var Epoch = time.Date(2027, 1, 12, 6, 30, 0, 0, time.UTC)

// World is an app and all around it.
type World struct {
	T   testing.TB
	Net *Network
	// Base is the app's address on Net.
	Base string
	// Flags apply from the next Start on.
	Flags config.Flags
	// App is nil while it is stopped.
	App *app.App

	offset atomic.Int64 // of the wall clock from the fake one
	log    syncBuffer
	stop   func(crash bool)
}

// Run runs a test in a started world.
func Run(t *testing.T, test func(t *testing.T, w *World), configure ...func(*config.Flags)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		w := New(t, NewNetwork(), "http://zaehlwerk.lan:8420")
		for _, change := range configure {
			change(&w.Flags)
		}
		w.Start()
		test(t, w)
	})
}

// New makes a stopped world inside a synctest bubble. Two may share a network.
func New(t testing.TB, network *Network, base string) *World {
	w := &World{T: t, Net: network, Base: base, Flags: config.Flags{Data: t.TempDir(), TZ: "Europe/Berlin"}}
	w.SetClock(Epoch)
	t.Cleanup(func() {
		w.halt(true)
		network.Close()
		if t.Failed() {
			t.Logf("the app's log:\n%s", w.Log())
		}
	})
	return w
}

// Now reads the wall clock.
func (w *World) Now() time.Time { return time.Now().Add(time.Duration(w.offset.Load())).UTC() }

// SetClock makes the wall clock jump. Timers are not affected. It lets work in
// progress end, since a write that joins an open commit goes by the old time.
func (w *World) SetClock(to time.Time) {
	w.offset.Store(int64(time.Until(to)))
	synctest.Wait()
}

// Sleep lets time pass, and then everything come to rest.
func (w *World) Sleep(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// Log returns all that the app has logged.
func (w *World) Log() string { return w.log.String() }

// Options tie an app to this world.
func (w *World) Options() app.Options {
	return app.Options{
		Log: slog.New(slog.NewTextHandler(&w.log, nil)), Clock: w.Now, Network: w.Net.Outbound(), NoFolderEvents: true,
	}
}

// Start starts the app.
func (w *World) Start() {
	w.T.Helper()
	cfg, err := w.Flags.Parse()
	w.Check(err)
	cfg.Mail.Dial = w.Net.Transport().DialContext
	options := w.Options()
	powered, powerOff := context.WithCancel(context.Background())
	options.Network = cutWhenDone(powered, options.Network)
	running, err := app.Open(cfg, options)
	w.Check(err)
	ctx, cancel := context.WithCancel(context.Background())
	done, listener := make(chan error, 1), w.Net.Listen(w.Base)
	go func() { done <- running.Run(ctx, listener) }()
	w.App, w.stop = running, func(crash bool) {
		defer powerOff()
		cancel()
		if crash {
			powerOff()
		}
		w.Check(<-done)
		w.Check(running.Close())
	}
	synctest.Wait()
}

// Stop stops the app as SIGTERM does.
func (w *World) Stop() { w.halt(false) }

func (w *World) halt(crash bool) {
	if w.App != nil {
		w.App = nil
		w.stop(crash)
	}
}

// Restart stops the app and starts it again.
func (w *World) Restart() {
	w.Stop()
	w.Start()
}

// Crash ends the app as kill -9 does: the next Start finds the files as they are now.
func (w *World) Crash() {
	w.T.Helper()
	synctest.Wait()
	frozen := filepath.Join(w.T.TempDir(), "data")
	w.Check(os.CopyFS(frozen, os.DirFS(w.Flags.Data)))
	w.halt(true)
	w.Check(os.RemoveAll(w.Flags.Data))
	w.Check(os.Rename(frozen, w.Flags.Data))
}

// Check ends the test on an error.
func (w *World) Check(err error) {
	w.T.Helper()
	if err != nil {
		w.T.Fatal(err)
	}
}

// cutWhenDone makes a network whose connections all break when ctx ends.
func cutWhenDone(powered context.Context, network outbound.Network) outbound.Network {
	dial := func(ctx context.Context, to netip.AddrPort) (net.Conn, error) {
		if powered.Err() != nil {
			return nil, syscall.ENETDOWN
		}
		conn, err := network.Dial(ctx, to)
		if err != nil {
			return nil, err
		}
		context.AfterFunc(powered, func() { _ = conn.Close() })
		return poweredConn{conn, powered}, nil
	}
	return outbound.Network{Lookup: network.Lookup, Dial: dial}
}

// poweredConn is silent from the instant of the cut. Connections close one by
// one, and a request that lost its own would be repeated over the next.
type poweredConn struct {
	net.Conn
	powered context.Context
}

func (c poweredConn) Write(p []byte) (int, error) {
	if c.powered.Err() != nil {
		return 0, syscall.ENETDOWN
	}
	return c.Conn.Write(p)
}

type syncBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(p)
}

func (b *syncBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}
