package apptest

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"sync"
	"time"

	"zaehlwerk/app/counter"
)

// Receiver notes every request, and answers 200 until told otherwise.
type Receiver struct {
	// URL is the address that it was made for.
	URL    string
	Server *http.Server

	world    *World
	mu       sync.Mutex
	answer   http.HandlerFunc
	arrivals []Arrival
}

// Arrival is a request that reached a receiver.
type Arrival struct {
	// At is the wall clock, and Elapsed the fake one, which never jumps.
	At      time.Time
	Elapsed time.Time
	Method  string
	URI     string
	Header  http.Header
	Body    string
	// These are the body's, if it is a counter message.
	ID       string           `json:"id"`
	Kind     string           `json:"art"`
	Counters counter.Counters `json:"daten"`
}

// Receiver starts a receiver at an address's origin.
func (w *World) Receiver(url string) *Receiver {
	r := &Receiver{URL: url, world: w}
	r.Server = w.Net.Serve(url, r)
	return r
}

func (r *Receiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	body, _ := io.ReadAll(request.Body) // a cut body shows in the arrival
	var arrival Arrival
	_ = json.Unmarshal(body, &arrival) // not every body is a counter message
	arrival.At, arrival.Elapsed, arrival.Body = r.world.Now(), time.Now(), string(body)
	arrival.Method, arrival.URI, arrival.Header = request.Method, request.RequestURI, request.Header
	r.mu.Lock()
	r.arrivals = append(r.arrivals, arrival)
	answer := r.answer
	r.mu.Unlock()
	request.Body = io.NopCloser(bytes.NewReader(body))
	if answer != nil {
		answer(w, request)
	}
}

// Answer sets how requests are answered from now on.
func (r *Receiver) Answer(handler http.HandlerFunc) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.answer = handler
}

// Take returns the arrivals since the last Take.
func (r *Receiver) Take() []Arrival {
	r.mu.Lock()
	defer r.mu.Unlock()
	arrivals := r.arrivals
	r.arrivals = nil
	return arrivals
}

// Want is Take, and ends the test unless there are just n arrivals.
func (r *Receiver) Want(n int) []Arrival {
	r.world.T.Helper()
	arrivals := r.Take()
	if len(arrivals) != n {
		r.world.T.Fatalf("%d requests reached %s, want %d: %+v", len(arrivals), r.URL, n, arrivals)
	}
	return arrivals
}

// One is Want for a single arrival.
func (r *Receiver) One() Arrival {
	r.world.T.Helper()
	return r.Want(1)[0]
}

// Status answers with a status code.
func Status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

// Hang never answers.
func Hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// Reset takes the request and closes the connection without an answer.
func Reset(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
