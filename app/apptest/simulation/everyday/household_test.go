package everyday_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"zaehlwerk/app/apptest"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/source/paperless/paperlesstest"
)

// household is the app with all around it, and the model beside it. Each action is done to both.
type household struct {
	model
	t       *testing.T
	world   *apptest.World
	zone    *time.Location
	random  *rand.Rand
	reached map[milestone]int
	story   []string
	// serial numbers titles, files and sources.
	serial int

	admin        *apptest.Client
	clients      [nobody]*apptest.Client
	calendarKeys [nobody]string
	// browsers are signed in when they are first needed.
	browsers [home]*apptest.Browser
	handsets []handset // by phone

	paperless *paperlesstest.Server
	folders   string
	pokePaths map[int]string // by a source's serial

	// isPatient is true in a history that lives through every minute.
	isPatient       bool
	backup          *backupFile
	upheavalFollows bool
	// mustPoke is true if Paperless or a folder has changed since the sources were last read.
	mustPoke bool
}

// handset is where a phone's messages arrive.
type handset struct {
	*apptest.Receiver
	text func(apptest.Arrival) string
	// rang are the times of its messages.
	rang []time.Time
}

func newHousehold(t *testing.T, w *apptest.World, seed uint64, reached map[milestone]int) *household {
	zone, err := time.LoadLocation(w.Flags.TZ)
	w.Check(err)
	h := &household{t: t, world: w, zone: zone, random: rand.New(rand.NewPCG(seed, 0)), reached: reached}
	h.isPatient = seed%10 == 0
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the story:\n%s", strings.Join(h.story, "\n"))
		}
	})
	w.SetClock(time.Date(2027, 1, 25, 9, 0, 0, 0, zone)) // so that repeats begin on the last days of a month
	h.today, h.files, h.pokePaths = dayOf(h.now()), map[int]file{}, map[int]string{}
	h.addAccounts()
	h.setUpPaperless()
	h.folders = t.TempDir()
	w.Check(os.MkdirAll(filepath.Join(h.folders, "scans", "anna"), 0o700))
	h.admin.Do("PUT werkbank/quellen", fmt.Sprintf("[%q,%q,%q]", paperlessByName, paperlessByAlias, h.folders)).
		Want(http.StatusOK)
	for _, p := range phones {
		h.handsets, h.untold = append(h.handsets, h.addPhone(p)), append(h.untold, newUntold())
	}
	for _, s := range setups {
		if !h.oneIn(4) {
			h.addSource(s)
		}
	}
	return h
}

func (h *household) addAccounts() {
	h.admin = h.world.Admin("admin")
	for _, person := range people {
		h.clients[person] = h.world.User(person.String()).WithEmail("en")
		h.world.Check(h.world.App.Accounts.ResetPassword(audit.CommandLine, h.clients[person].User, apptest.Password))
		h.standings[home][person] = member
	}
	h.clients[home] = h.world.Group(home.String(), h.clients[:home]...)
	h.clients[club] = h.world.Group(club.String(), h.clients[ben])
	h.standings[club][ben] = member
	for _, a := range accounts {
		h.calendarKeys[a] = h.clients[a].WithLevel("kalender").Key
	}
}

func (h *household) addPhone(p phone) handset {
	wishes := `"hinweise":false`
	if p.sleeps {
		wishes += `,"ruhezeit":{"von":"22:00","bis":"07:00"},"uebersicht":"07:30"`
	}
	if p.isDevice {
		device, _ := h.clients[p.owner].Device(wishes + `,"titel":true`)
		return handset{Receiver: device.Receiver, text: func(a apptest.Arrival) string { return device.Read(a).Body }}
	}
	ntfy := h.clients[p.owner].Phone(wishes)
	return handset{Receiver: ntfy.Receiver, text: func(a apptest.Arrival) string { return a.Body }}
}

func (h *household) browser(person account) *apptest.Browser {
	if h.browsers[person] == nil {
		h.browsers[person] = h.world.Browser()
		h.browsers[person].Post("/anmelden", "name", person.String(), "passwort", apptest.Password).Want(http.StatusOK)
	}
	return h.browsers[person]
}

func (h *household) say(format string, args ...any) {
	h.story = append(h.story, h.now().Format("01-02 15:04 ")+fmt.Sprintf(format, args...))
}

func (h *household) next() int {
	h.serial++
	return h.serial
}

// someone is mostly a person, and now and then a script with a group's key.
func (h *household) someone() account {
	return pick(h, slices.Concat(people, people, accounts))
}

// someDay is mostly close to today.
func (h *household) someDay() day {
	return h.today + pick(h, []day{-40, -2, -1, 0, 1, 1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 40})
}

func (h *household) changeMembership() {
	group, person := pick(h, groups), pick(h, people)
	was := h.standings[group][person]
	now := [][]standing{outside: {member}, member: {counting, counting, outside}, counting: {member, outside}}[was]
	h.standings[group][person] = pick(h, now)
	is := h.standings[group][person]
	h.say("%v in %v: %s", person, group, []string{"leaves", "is a member", "counts"}[is])
	id := h.clients[group].User.ID.String()
	if was != outside && is != outside {
		h.clients[person].Do("PATCH ich/gruppen/"+id, fmt.Sprintf(`{"mitzaehlen":%t}`, is == counting)).
			Want(http.StatusOK)
		return
	}
	var names []string
	for _, p := range people {
		if h.standings[group][p] != outside {
			names = append(names, fmt.Sprintf("%q", p))
		}
	}
	h.admin.Do("PATCH werkbank/gruppen/"+id, `{"mitglieder":[`+strings.Join(names, ",")+`]}`).Want(http.StatusOK)
}
