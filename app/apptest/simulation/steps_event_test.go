package simulation_test

import (
	"fmt"
	"net/http"
	"time"
)

func (h *household) publish(d dice) {
	eventType := *pick(eventTypes, d.which)
	call := h.asUser(h.admin, "POST ereignisse", fmt.Sprintf(`{"type":%q,"data":{"n":%d}}`, eventType, d.how))
	for range 1 + d.how%3 {
		id := call().Want(http.StatusAccepted).Get("id")
		h.say("%s is published as %s", eventType, id)
		h.accept(id, eventType, time.Now(), h.world.Now())
	}
}

func (h *household) switchEventWebhook(d dice) {
	hook, turnOn := pick(h.eventHooks, d.which), mostly(d.how)
	h.say("the admin switches %s on: %t", hook.url(), turnOn)
	h.admin.Do("PATCH "+hook.path(), fmt.Sprintf(`{"aktiv":%t}`, turnOn)).Want(http.StatusOK)
	if turnOn {
		hook.position = on
	} else {
		hook.switchOff(off)
	}
}

func (h *household) rotateEventSecret(d dice) {
	hook := pick(h.eventHooks, d.which)
	h.say("%s gets a new secret", hook.url())
	hook.secret = h.admin.Do("POST "+hook.path()+"/geheimnis", "").Want(http.StatusOK).Get("geheimnis")
}

func (h *household) resendEvents(d dice) {
	h.pass(eventLimit) // what was in flight when it failed may yet be delivered
	h.compare()
	hook := pick(h.eventHooks, d.which)
	h.say("the admin resends what failed at %s", hook.url())
	reply := h.admin.Do("POST "+hook.path()+"/zustellungen/erneut", "")
	if hook.position != on {
		reply.Want(http.StatusConflict)
		return
	}
	reply.Want(http.StatusOK)
	for i, old := range hook.deliveries {
		if old.state == failed {
			hook.deliveries[i] = delivery{
				event: old.event, state: pending, queued: h.world.Now(), from: time.Now(), to: time.Now(),
			}
		}
	}
}
