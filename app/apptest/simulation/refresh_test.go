package simulation_test

import (
	"fmt"
	"net/http"
	"strings"
	"time"
)

const (
	checkRefresh check = "a refresh repeats the current numbers, once an interval"

	refreshed milestone = "refreshes"
	reminded  milestone = "receivers reminded of what they forgot"

	longestRefresh = 10 * time.Minute
)

var refreshIntervals = []time.Duration{time.Minute, longestRefresh, longestRefresh, 0}

// refresh is what the model knows of a webhook's refreshes.
type refresh struct {
	interval time.Duration
	// confirmed is the id of the last success, and last the start of the latest refresh.
	confirmed string
	last      time.Time
	// chosen is when the interval was set, and probed when a probe last ended.
	chosen, probed time.Time
}

func (h *household) chooseRefresh(d dice) {
	hook, interval := pick(h.hooks, d.which), *pick(refreshIntervals, d.how)
	h.asOwner(hook, "PATCH", "", fmt.Sprintf(`{"auffrischen":%.0f}`, interval.Seconds())).Want(http.StatusOK)
	hook.refresh.interval, hook.refresh.chosen = interval, time.Now()
}

// restartReceiver has a receiver lose its numbers.
func (h *household) restartReceiver(d dice) {
	origin := *pick(targets, d.which)
	h.say("%s restarts and forgets", origin)
	for url := range h.shown {
		if strings.HasPrefix(url, origin) {
			delete(h.shown, url)
			h.forgot[url] = true
		}
	}
}

func (m *model) seeRefresh(h *hook, r request, got message) {
	m.require(h.refresh.interval > 0 && h.waiting.ID == "", checkRefresh, "%s got %s again", r.url, got.ID)
	m.require(got.Counters.numbers == m.users[h.owner].numbers, checkRefresh, "%s got the old %s", r.url, r.body)
	previous := latest(h.lastStart, h.refresh.last)
	brought := latest(m.resumed, h.refresh.chosen, h.refresh.probed) // each of these may bring it forward
	m.require(r.at.Sub(previous) >= h.refresh.interval || !brought.Before(previous),
		checkRefresh, "%s got a refresh only %v after an attempt", r.url, r.at.Sub(previous))
	h.refresh.last = r.at
	m.reached[refreshed]++
	if m.forgot[r.url] && r.mood.takes {
		m.reached[reminded]++
	}
}

// requireRefreshed holds for a webhook that has had nothing else to do for a while.
func (m *model) requireRefreshed(h *hook, now time.Time) {
	due, _ := m.due(h)
	if h.refresh.interval == 0 || m.paused() || m.status(h) != on || h.flight.underWay || !due.IsZero() {
		return
	}
	quiet := latest(h.lastStart, h.refresh.last, m.resumed, h.refresh.chosen)
	limit := latest(quiet.Add(h.refresh.interval), h.flight.end, h.looked).Add(wait)
	m.require(now.Before(limit), checkRefresh, "%s has had nothing since %v", h.url(), m.clock(quiet))
}
