package simulation_test

import (
	"fmt"
	"net/http"
	"time"

	"zaehlwerk/app/apptest"
)

// Accounts are numbered: the people first, then the groups.
const (
	personCount  = 2
	accountCount = personCount + 2
)

const (
	sharedChange  milestone = "changes that reach another account"
	leftWithPart  milestone = "members who took their numbers along"
	orphanedHooks milestone = "webhooks switched off by a leaver"
)

// standing is how a person stands in a group.
type standing int

const (
	outside standing = iota
	member
	counting
)

// sharing is who shares what with whom.
type sharing struct {
	// parts has what each account has pushed itself.
	parts [accountCount]numbers
	// standings is by group, then by person.
	standings [accountCount][personCount]standing
}

// sum is the manual's table: a member has their groups' parts, and a group those of its members who count.
func (s *sharing) sum(account int) numbers {
	sum := s.parts[account]
	for other, part := range s.parts {
		ofOwnGroup := account < personCount && s.standings[other][account] != outside
		ofCountingMember := other < personCount && s.standings[account][other] == counting
		if ofOwnGroup || ofCountingMember {
			sum = numbers{sum.NewMail + part.NewMail, sum.ToDo + part.ToDo, sum.Upcoming + part.Upcoming}
		}
	}
	return sum
}

// recount changes all accounts at one instant, and returns how many have other numbers now.
func (m *model) recount(now time.Time) (changed int) {
	for account := range accountCount {
		if sum := m.sum(account); sum != m.users[account].numbers {
			m.change(account, sum, now)
			changed++
		}
	}
	return changed
}

func newAccounts(w *apptest.World) [accountCount]*apptest.Client {
	return [accountCount]*apptest.Client{w.User("ben"), w.User("clara"), w.Group("Haushalt"), w.Group("Verein")}
}

func pickMembership(d dice) (group, person int) {
	return personCount + d.which%(accountCount-personCount), d.how % personCount
}

// changeMembership has a person join a group, or leave it.
func (h *household) changeMembership(d dice) {
	group, person := pickMembership(d)
	was := h.standings[group][person]
	if was == outside {
		h.standings[group][person] = member
	} else {
		h.standings[group][person] = outside
		h.switchOffHooksOf(group, person)
	}
	names := []string{}
	for i, s := range h.standings[group] {
		if s != outside {
			names = append(names, h.clients[i].User.Name)
		}
	}
	h.say("account %d now has the members %v", group, names)
	path := "werkbank/gruppen/" + h.clients[group].User.ID.String()
	h.admin.Do("PATCH "+path, fmt.Sprintf(`{"mitglieder":%s}`, h.json(names))).Want(http.StatusOK)
	before := h.users[group]
	h.recount(time.Now())
	if was == counting && h.users[group] != before {
		h.reached[leftWithPart]++
	}
}

func (h *household) switchOffHooksOf(group, leaver int) {
	for i := range h.hooks {
		hook := &h.hooks[i]
		switch {
		case hook.owner != group || hook.setUpBy != leaver:
		case hook.position == locked:
			hook.staysOff = true
		default:
			hook.switchOff(off)
			h.reached[orphanedHooks]++
		}
	}
}

func (h *household) toggleCounting(d dice) {
	group, person := pickMembership(d)
	was := h.standings[group][person]
	request := "PATCH ich/gruppen/" + h.clients[group].User.ID.String()
	call := h.asUser(h.clients[person], request, fmt.Sprintf(`{"mitzaehlen":%t}`, was != counting))
	h.say("account %d counts in %d: %t", person, group, was != counting)
	switch was {
	case outside:
		call().Want(http.StatusNotFound)
		return
	case member:
		h.standings[group][person] = counting
	case counting:
		h.standings[group][person] = member
	}
	call().Want(http.StatusOK)
	h.recount(time.Now())
}

// setterUp returns who adds a webhook to an account, and their client. For a
// group that is its first member, with a key of their own, or else the group itself.
func (h *household) setterUp(account int) (int, *apptest.Client) {
	for person, s := range h.standings[account] {
		if s != outside {
			return person, h.clients[person].For(h.clients[account])
		}
	}
	return account, h.clients[account]
}

func (h *household) compareNumbers() {
	if h.maintenance {
		return
	}
	for account, client := range h.clients {
		var got counters
		client.Do("GET ich/zaehler", "").Want(http.StatusOK).Into(&got)
		h.require(got == h.users[account], checkState, "%s has %+v, want %+v", client.User.Name, got, h.users[account])
	}
}
