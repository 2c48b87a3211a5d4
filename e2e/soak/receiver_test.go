//go:build soak

package soak

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
)

// receiver takes counter messages and events on loopback.
type receiver struct {
	URL string
	// refuse, if set, says which requests get status 500.
	refuse   atomic.Pointer[func() bool]
	requests atomic.Int64

	mu     sync.Mutex
	bodies map[string]string // of all that it was sent, by id
	taken  map[string]int    // how often, by id
	shown  map[string]counters
}

type counters struct {
	NewMail int `json:"neuePost"`
	ToDo    int `json:"zuErledigen"`
	Stand   int `json:"stand"`
}

func newReceiver(t *testing.T) *receiver {
	r := &receiver{bodies: map[string]string{}, taken: map[string]int{}, shown: map[string]counters{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(request.Body)
		if err != nil {
			return // the sender was killed halfway
		}
		r.requests.Add(1)
		var message struct {
			ID       string    `json:"id"`
			Counters *counters `json:"daten"`
		}
		if err := json.Unmarshal(body, &message); err != nil {
			t.Errorf("%s got %s: %v", request.URL, body, err)
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		if earlier, known := r.bodies[message.ID]; known && earlier != string(body) {
			t.Errorf("one id has two bodies: %s and %s", earlier, body)
		}
		r.bodies[message.ID] = string(body)
		if refuse := r.refuse.Load(); refuse != nil && (*refuse)() {
			w.WriteHeader(http.StatusInternalServerError)
			return
		}
		r.taken[message.ID]++
		if message.Counters != nil {
			r.shown[request.URL.Path] = *message.Counters
		}
	}))
	t.Cleanup(server.Close)
	r.URL = server.URL
	return r
}

// shows returns the numbers that it last took at a path.
func (r *receiver) shows(path string) counters {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.shown[path]
}

// tally counts the ids that it never took, and those that it took more than once.
func (r *receiver) tally(ids []string) (missing, repeated int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, id := range ids {
		if r.taken[id] == 0 {
			missing++
		} else if r.taken[id] > 1 {
			repeated++
		}
	}
	return missing, repeated
}
