package simulation_test

import (
	"net/http"
	"slices"
)

// compare holds what the API shows against the model.
func (h *household) compare() {
	h.compareNumbers()
	h.compareWebhooks()
	h.compareEventLogs()
	h.compareMarks()
}

func (h *household) compareWebhooks() {
	var listed []struct {
		Status   string `json:"zustand"`
		URL      string `json:"url"`
		Failures int    `json:"fehlschlaege"`
	}
	h.admin.Do("GET werkbank/webhooks", "").Want(http.StatusOK).Into(&listed)
	h.require(len(listed) == len(h.hooks), checkState, "it lists %+v, want %d webhooks", listed, len(h.hooks))
	for _, got := range listed {
		i := slices.IndexFunc(h.hooks, func(hook hook) bool { return hook.url() == got.URL })
		h.require(i >= 0, checkState, "it lists %+v, which should not exist", got)
		want := &h.hooks[i]
		h.require(got.Status == h.status(want) && (got.Status != on || got.Failures == want.failures),
			checkState, "it lists %+v, want %s with %d failures", got, h.status(want), want.failures)
	}
}

func (h *household) eventSwitch(hook *eventHook) string {
	return h.admin.Do("GET "+hook.path(), "").Want(http.StatusOK).Get("zustand")
}

func (h *eventHook) path() string { return "werkbank/ereignis-webhooks/" + h.id }

type logLine struct {
	Event    string `json:"ereignis"`
	State    string `json:"zustand"`
	Attempts int    `json:"versuche"`
}

func (h *household) compareEventLogs() {
	for i := range h.eventHooks {
		hook := &h.eventHooks[i]
		position := h.eventSwitch(hook)
		h.require(position == hook.position, checkGivingUp, "%s is %s, want %s", hook.url(), position, hook.position)
		var log []logLine
		h.admin.Do("GET "+hook.path()+"/zustellungen", "").Want(http.StatusOK).Into(&log)
		hook.deliveries = slices.DeleteFunc(hook.deliveries, func(d delivery) bool {
			newest := slices.IndexFunc(log, func(line logLine) bool { return line.Event == d.event })
			if newest < 0 {
				expired := d.state != pending && h.world.Now().Sub(d.queued) >= 30*day
				h.require(expired, checkEvents, "the log of %s lacks %s", hook.url(), d.event)
				return true
			}
			want := logLine{d.event, d.state, d.attempts}
			h.require(log[newest] == want, checkEvents, "the log of %s has %+v, want %+v", hook.url(), log[newest],
				want)
			return false
		})
	}
}
