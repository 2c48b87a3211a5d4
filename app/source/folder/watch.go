package folder

import (
	"path/filepath"
	"slices"

	"github.com/fsnotify/fsnotify"

	"zaehlwerk/app/source"
)

// watcher reports when files come or go. It is a hint to count sooner: network
// shares send no events, so folders are polled as well.
type watcher struct {
	events  *fsnotify.Watcher
	changed func()
	ended   chan struct{}
}

// Watch makes a watcher that calls changed, which must not block.
func Watch(changed func()) (source.Watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	w := &watcher{events: events, changed: changed, ended: make(chan struct{})}
	go func() {
		defer close(w.ended)
		for {
			select {
			case event, open := <-events.Events:
				if !open {
					return
				}
				comesOrGoes := event.Has(fsnotify.Create | fsnotify.Remove | fsnotify.Rename)
				if comesOrGoes && !isLitter(filepath.Base(event.Name)) {
					changed()
				}
			case _, open := <-events.Errors:
				if !open {
					return
				}
				changed() // events were dropped
			}
		}
	}()
	return w, nil
}

// Cover watches just these folders. One that cannot be watched is left to polling.
func (w *watcher) Cover(folders []string) {
	for _, watched := range w.events.WatchList() {
		if !slices.Contains(folders, watched) {
			_ = w.events.Remove(watched)
		}
	}
	kept := len(w.events.WatchList())
	for _, folder := range folders {
		_ = w.events.Add(folder)
	}
	if len(w.events.WatchList()) > kept {
		w.changed() // a file may have come between the count and the watch
	}
}

// Close ends the watch.
func (w *watcher) Close() {
	_ = w.events.Close() // nothing is left to do about a failure
	<-w.ended
}
