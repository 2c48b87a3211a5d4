package app

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"zaehlwerk/app/server/api"
	"zaehlwerk/app/server/display"
	"zaehlwerk/app/server/feed"
	"zaehlwerk/app/server/web"
	"zaehlwerk/views"
)

// These two bound the memory that callers without a key can take. Further connections wait.
const (
	maxConnections = 256
	maxHeaderBytes = 16 << 10
)

func (a *App) newServer() *http.Server {
	server := &http.Server{
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute,
		WriteTimeout:      2 * time.Minute,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          slog.NewLogLogger(a.options.Log.Handler(), slog.LevelWarn),
	}
	stopping, stop := context.WithCancel(context.Background())
	server.RegisterOnShutdown(stop)
	server.Handler = a.handler(stopping.Done())
	var open atomic.Int32
	// At the limit, idle connections make room for those that wait.
	server.ConnState = func(_ net.Conn, state http.ConnState) {
		switch state {
		case http.StateNew:
			server.SetKeepAlivesEnabled(open.Add(1) < maxConnections)
		case http.StateClosed:
			server.SetKeepAlivesEnabled(open.Add(-1) < maxConnections)
		default:
		}
	}
	return server
}

func (a *App) handler(stopping <-chan struct{}) http.Handler {
	interfaces := api.New(a.Services, a.stalled)
	pages := web.New(a.Services)
	displays := display.New(a.Services, stopping)
	calendars := feed.New(a.Services)
	return a.Site.Mount(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch path := r.URL.Path; {
		case strings.HasPrefix(path+"/", "/api/") || path == "/metrics":
			interfaces.ServeHTTP(w, r)
		case strings.HasPrefix(path, views.DisplayPath):
			displays.ServeHTTP(w, r)
		case strings.HasPrefix(path, views.CalendarPath):
			calendars.ServeHTTP(w, r)
		default:
			pages.ServeHTTP(w, r)
		}
	}))
}
