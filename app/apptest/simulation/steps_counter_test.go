package simulation_test

import (
	"fmt"
	"net/http"
	"slices"
	"time"

	"zaehlwerk/app/apptest"
)

// asUser calls the API outside the Werkbank. Maintenance must refuse that, and is then ended.
func (h *household) asUser(client *apptest.Client, request, body string) func() apptest.Response {
	if h.maintenance {
		client.Do(request, body).Want(http.StatusServiceUnavailable)
		h.setMaintenance(false)
		h.pass(0)
	}
	return func() apptest.Response { return client.Do(request, body) }
}

// asOwner calls a route of one webhook.
func (h *household) asOwner(hook *hook, method, below, body string) apptest.Response {
	call := h.asUser(h.clients[hook.owner], method+" ich/webhooks/"+hook.id+below, body)
	h.say("its owner calls %s %s %s on %s", method, below, body, hook.url())
	return call()
}

func (h *household) changeNumbers(d dice) {
	// So few values that changes are often taken back.
	user, to := d.which%accountCount, numbers{NewMail: d.how % 2, ToDo: d.how % 5 / 4}
	to.Upcoming = h.parts[user].Upcoming // the archive's
	call := h.asUser(h.clients[user], "PUT ich/zahlen/scanner",
		fmt.Sprintf(`{"neuePost":%d,"zuErledigen":%d}`, to.NewMail, to.ToDo))
	h.say("account %d pushes %+v", user, to)
	call().Want(http.StatusOK)
	h.parts[user] = to
	if h.recount(time.Now()) > 1 {
		h.reached[sharedChange]++
	}
}

func (h *household) changeMood(d dice) { h.setMood(*pick(origins, d.which), *pick(moods, d.how)) }

func (h *household) setMood(origin string, m mood) {
	h.say("%s now %s", origin, m.name)
	h.receivers.set(origin, m)
}

func (h *household) addWebhook(d dice) {
	if len(h.hooks) == 6 {
		return
	}
	h.paths++
	owner := d.how % accountCount
	setUpBy, client := h.setterUp(owner)
	added := hook{
		owner: owner, setUpBy: setUpBy, origin: *pick(targets, d.which), path: h.paths, position: on,
		firstAt: time.Now(),
	}
	call := h.asUser(client, "POST ich/webhooks", fmt.Sprintf(`{"name":"Flur","url":%q}`, added.url()))
	h.say("account %d adds %s", added.owner, added.url())
	if !h.approved[added.origin] {
		call().Want(http.StatusUnprocessableEntity)
		return
	}
	if h.lockStands(owner, setUpBy, added.origin) {
		call().Want(http.StatusForbidden)
		return
	}
	reply := call().Want(http.StatusCreated)
	added.id, added.secret = reply.Get("id"), reply.Get("geheimnis")
	h.hooks = append(h.hooks, added)
}

func (h *household) editWebhook(d dice) {
	h.paths++
	edited, to := pick(h.hooks, d.which), hook{origin: *pick(targets, d.how), path: h.paths}
	reply := h.asOwner(edited, "PATCH", "", fmt.Sprintf(`{"url":%q}`, to.url()))
	if !h.approved[to.origin] {
		reply.Want(http.StatusUnprocessableEntity)
		return
	}
	staysLocked := edited.position == locked && h.approved[edited.origin]
	if !staysLocked && h.lockStands(edited.owner, edited.owner, to.origin) {
		reply.Want(http.StatusForbidden)
		return
	}
	reply.Want(http.StatusOK)
	edited.beginAnew(time.Now())
	edited.origin, edited.path, edited.unspaced = to.origin, to.path, true
	edited.setUpBy = edited.owner
}

// lockStands reports whether a lock concerns what a person points at an origin for an account.
func (h *household) lockStands(owner, person int, origin string) bool {
	return slices.ContainsFunc(h.hooks, func(other hook) bool {
		return other.position == locked && other.lockedOrigin == origin &&
			(other.owner == owner || other.lockedPerson == person)
	})
}

// deleteWebhook leaves a locked one to the admin. Else its lock would stay, and locks would soon end all traffic.
func (h *household) deleteWebhook(d dice) {
	i := d.which % len(h.hooks)
	switch {
	case len(h.hooks) == 1:
		return
	case h.hooks[i].position == locked:
		h.say("the admin deletes %s", h.hooks[i].url())
		h.admin.Do("DELETE werkbank/webhooks/"+h.hooks[i].id, "").Want(http.StatusNoContent)
	default:
		h.asOwner(&h.hooks[i], "DELETE", "", "").Want(http.StatusNoContent)
	}
	h.hooks = slices.Delete(h.hooks, i, i+1)
}

func (h *household) renewSecret(d dice) {
	hook := pick(h.hooks, d.which)
	hook.secret = h.asOwner(hook, "POST", "/geheimnis", "").Want(http.StatusOK).Get("geheimnis")
}

func (h *household) probe(d dice) {
	hook := pick(h.hooks, d.which)
	reply := h.asOwner(hook, "POST", "/probe", "")
	if hook.position == locked || !h.approved[hook.origin] {
		reply.Want(http.StatusConflict)
		return
	}
	h.pass(0)
	_, arrived := h.bodies[reply.Want(http.StatusOK).Get("ereignis")]
	h.require(arrived, checkState, "it shows a probe that never came: %s", reply.Body)
}

func (h *household) switchAsOwner(d dice) {
	hook, turnOn := pick(h.hooks, d.which), mostly(d.how)
	reply := h.asOwner(hook, "PATCH", "", fmt.Sprintf(`{"aktiv":%t}`, turnOn))
	switch {
	case hook.position == locked && turnOn:
		reply.Want(http.StatusForbidden)
		return
	case turnOn:
		leftBehind := hook.setUpBy != hook.owner && h.standings[hook.owner][hook.setUpBy] == outside
		if leftBehind && hook.position != on { // it is taken over
			hook.setUpBy = hook.owner
		}
		hook.switchOn(time.Now())
	case hook.position == locked:
		hook.staysOff = true
	default:
		hook.switchOff(off)
	}
	reply.Want(http.StatusOK)
}

func (h *household) switchAsAdmin(d dice) {
	hook, turnOn := pick(h.hooks, d.which), mostly(d.how)
	h.say("the admin switches %s on: %t", hook.url(), turnOn)
	h.admin.Do("PATCH werkbank/webhooks/"+hook.id, fmt.Sprintf(`{"aktiv":%t}`, turnOn)).Want(http.StatusOK)
	switch {
	case turnOn && hook.position == locked && hook.staysOff:
		hook.switchOff(off)
	case turnOn:
		hook.switchOn(time.Now())
	case hook.position != locked:
		hook.staysOff, hook.lockedOrigin, hook.lockedPerson = hook.position == off, hook.origin, hook.setUpBy
		hook.switchOff(locked)
	}
}

func (h *household) changeApproval(d dice) { h.approve(*pick(targets, d.which), mostly(d.how)) }

func (h *household) approve(target string, approved bool) {
	h.say("%s is approved: %t", target, approved)
	for i := range h.hooks {
		if hook := &h.hooks[i]; hook.origin == target && approved != h.approved[target] {
			hook.beginAnew(time.Now())
		}
	}
	h.approved[target] = approved
	list := slices.DeleteFunc(slices.Clone(targets), func(target string) bool { return !h.approved[target] })
	h.admin.Do("PUT werkbank/ziele", string(h.json(list))).Want(http.StatusOK)
}
