package simulation_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"net/http"
	"reflect"
	"slices"
	"sync"
	"time"

	"zaehlwerk/app/apptest"
)

// mood is how a receiver treats requests.
type mood struct {
	name string
	// takes says that it acts on the request, whatever becomes of its reply.
	takes bool
	// status comes after the delay. Without one, it closes the connection.
	status int
	delay  time.Duration
}

var (
	working  = mood{"works", true, http.StatusOK, 0}
	slow     = mood{"answers after 4 s", true, http.StatusNoContent, 4 * time.Second}
	dropping = mood{"takes requests and loses the reply", true, 0, 0}
	moods    = []mood{
		working,
		{"fails", false, http.StatusInternalServerError, 0},
		{"hangs", false, 0, time.Hour},
		dropping,
		slow,
		{"answers after 7 s", true, http.StatusOK, 7 * time.Second},
		{"redirects", false, http.StatusTemporaryRedirect, 0},
	}
)

// request is one that reached a receiver.
type request struct {
	// at is by the fake clock, which never jumps. wall is by the app's.
	at, wall  time.Time
	url, body string
	header    http.Header
	mood      mood
}

// outcome is when and how the attempt ends for a sender with that time limit.
func (r request) outcome(limit time.Duration) (end time.Time, ok bool) {
	return r.at.Add(min(r.mood.delay, limit)), r.mood.delay < limit && r.mood.status/100 == 2
}

// repeats reports whether r belongs to the same attempt as an earlier request.
// A kept connection that breaks at once looks like one that was closed while
// idle, so the sender tries again on another.
func (r request) repeats(earlier request) bool {
	return earlier.mood == dropping && r.at.Equal(earlier.at) && r.url == earlier.url &&
		reflect.DeepEqual(r.header, earlier.header)
}

// mac is the hex HMAC that both kinds of webhook sign with.
func (r request) mac(secret, seconds string) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(seconds + "." + r.body))
	return hex.EncodeToString(mac.Sum(nil))
}

// receivers stands at every origin, and keeps one journal for all.
type receivers struct {
	world *apptest.World

	mu      sync.Mutex
	moods   map[string]mood // by origin
	journal []request
}

func newReceivers(world *apptest.World, origins []string) *receivers {
	r := &receivers{world: world, moods: map[string]mood{}}
	for _, origin := range origins {
		r.moods[origin] = working
		world.Net.Serve(origin, r)
	}
	return r
}

func (r *receivers) ServeHTTP(w http.ResponseWriter, in *http.Request) {
	body, _ := io.ReadAll(in.Body) // a cut body fails its signature
	origin := "http://" + in.Host
	r.mu.Lock()
	mood := r.moods[origin]
	got := request{time.Now(), r.world.Now(), origin + in.RequestURI, string(body), in.Header, mood}
	if !slices.ContainsFunc(r.journal, got.repeats) {
		r.journal = append(r.journal, got)
	}
	r.mu.Unlock()
	select {
	case <-time.After(mood.delay):
	case <-in.Context().Done():
	}
	if mood.status == 0 {
		apptest.Reset(w, in)
	}
	w.Header().Set("Location", "/elsewhere")
	w.WriteHeader(mood.status)
}

func (r *receivers) set(origin string, m mood) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.moods[origin] = m
}

// take returns the requests since the last call, oldest first.
func (r *receivers) take() []request {
	r.mu.Lock()
	defer r.mu.Unlock()
	journal := r.journal
	r.journal = nil
	return journal
}
