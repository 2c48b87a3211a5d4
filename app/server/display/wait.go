package display

import (
	"net/http"
	"time"
)

const (
	// longestWait stays below the 30 or 60 s after which proxies end a silent request.
	longestWait = 25 * time.Second
	// recheck finds what no commit announces: a write by the command line, or numbers that grow stale.
	recheck = 5 * time.Second
	// breather keeps a burst of commits from having each display read at each of them.
	breather = 50 * time.Millisecond
	// maxWaiting leaves most of the server's connections to everything else. Further displays ask again and again.
	maxWaiting = 64

	pauseWhenCrowded = 2 * time.Second
	pauseWhenRefused = 30 * time.Second
)

// awaitChange returns the first look whose tag is not the known one, or the last when the wait is over.
func (s *handlers) awaitChange(r *http.Request, known string) (look, error) {
	select {
	case s.waiting <- struct{}{}:
		defer func() { <-s.waiting }()
	default:
		shown, err := s.look(r)
		shown.update.Pause = pauseWhenCrowded.Milliseconds()
		return shown, err
	}
	begun := time.Now()
	for {
		changed := s.DB.Changed()
		shown, err := s.look(r)
		left := longestWait - time.Since(begun)
		if err != nil || shown.update.Tag != known || left <= 0 {
			shown.update.Pause = breather.Milliseconds()
			return shown, err
		}
		breatherOver := time.After(breather)
		select {
		case <-changed:
			<-breatherOver
		case <-time.After(min(recheck, left)):
		case <-s.stopping:
			return shown, nil
		case <-r.Context().Done():
			return shown, nil
		}
	}
}
