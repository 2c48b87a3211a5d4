package simulation_test

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"zaehlwerk/app/apptest"
)

const (
	checkMark check = "old numbers are marked, and only those"

	markedOld milestone = "old numbers that were marked"

	staleHeader = "X-DMS-Veraltet"
	// grace is short, so that crowded minutes get past it.
	grace = time.Minute
	// The first person has a source on the archive. It always counts that many, and nothing else is upcoming.
	archiveOwner, archiveUpcoming = 0, 3
	archiveOrigin                 = "http://archive.lan"
)

// archive is a DMS that breaks down at times. It notes what each read must have taught the app.
type archive struct {
	world    *apptest.World
	pokePath string

	mu     sync.Mutex
	broken bool
	reads  []archiveRead
}

// archiveRead is the state after a read, or after a restore, which leaves nothing known.
type archiveRead struct {
	at   time.Time
	skew time.Duration
	good bool
	// failingSince is the first failure since the last good read, restore or jump of the clock.
	failingSince time.Time
	// exact says that a good read came before that failure, so the app cannot know of an earlier one.
	exact bool
}

func (h *household) addArchive() {
	h.archive = &archive{world: h.world, reads: []archiveRead{{}}}
	h.world.Net.Serve(archiveOrigin, h.archive)
	h.admin.Do("PUT werkbank/quellen", fmt.Sprintf("[%q]", archiveOrigin)).Want(http.StatusOK)
	draft := fmt.Sprintf(`{"art":"dms","url":%q,"token":"t"}`, archiveOrigin)
	added := h.clients[archiveOwner].Do("POST ich/quellen", draft).Want(http.StatusCreated)
	h.archive.pokePath = added.Get("anstossUrl")[len(h.world.Base):]
	h.parts[archiveOwner].Upcoming = archiveUpcoming
	h.recount(time.Now())
}

func (a *archive) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	a.mu.Lock()
	defer a.mu.Unlock()
	last := a.reads[len(a.reads)-1]
	read := archiveRead{at: time.Now(), skew: time.Until(a.world.Now()), good: !a.broken}
	switch {
	case read.good:
		_, _ = fmt.Fprintf(w, `{"anstehend":%d}`, archiveUpcoming)
	case last.failingSince.IsZero() || last.skew != read.skew:
		read.failingSince, read.exact = read.at, last.good
	default:
		read.failingSince, read.exact = last.failingSince, last.exact
	}
	if !read.good {
		w.WriteHeader(http.StatusBadGateway)
	}
	a.reads = append(a.reads, read)
}

func (a *archive) restored() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.reads = append(a.reads, archiveRead{at: time.Now()})
}

// lastReadBefore knows nothing if a read ran at that very instant.
func (a *archive) lastReadBefore(at time.Time) archiveRead {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, read := range slices.Backward(a.reads) {
		if read.at.Before(at) {
			return read
		}
		if read.at.Equal(at) {
			break
		}
	}
	return archiveRead{}
}

func (h *household) changeArchive(d dice) { h.setArchiveBroken(mostly(d.how)) }

func (h *household) setArchiveBroken(broken bool) {
	poke := h.asUser(h.world.Anonymous(), "POST "+h.archive.pokePath, "")
	h.say("the archive is broken: %t", broken)
	h.archive.mu.Lock()
	h.archive.broken = broken
	h.archive.mu.Unlock()
	poke().Want(http.StatusAccepted)
}

// seeMark judges the mark on a counter webhook's request.
func (h *household) seeMark(r request) {
	for _, hook := range h.hooks {
		if hook.url() == r.url {
			h.requireMark(hook.owner, r.at, r.wall, r.header)
		}
	}
}

func (h *household) compareMarks() {
	if h.maintenance {
		return
	}
	for user, client := range h.clients {
		reply := client.Do("GET ich/zaehler", "").Want(http.StatusOK)
		h.requireMark(user, time.Now(), h.world.Now(), reply.Header)
	}
}

func (h *household) requireMark(user int, at, wall time.Time, header http.Header) {
	got, last := header.Get(staleHeader), h.archive.lastReadBefore(at)
	fails := !last.failingSince.IsZero() && last.skew == wall.Sub(at)
	staleSince := last.failingSince.Add(grace)
	hasArchive := h.users[user].Upcoming > 0
	switch {
	case at.Equal(h.restoredAt): // pushed numbers are old until their owners have confirmed them
	case !hasArchive || last.good || fails && last.exact && at.Before(staleSince):
		h.require(got == "", checkMark, "at %v account %d's fresh numbers have the mark %s", h.clock(at), user, got)
	case fails && !at.Before(staleSince):
		want := strconv.FormatInt(staleSince.Add(last.skew).Unix(), 10)
		h.require(got == want || got != "" && !last.exact, checkMark,
			"at %v the mark is %q, want %s", h.clock(at), got, want)
		h.reached[markedOld]++
	}
}
