package approval_test

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"filippo.io/age"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/config"
	"zaehlwerk/backup"
)

// This file plays random histories on the pages, and keeps beside them what the manual says must follow.

// sort is webhooks or sources, with the pages and the list that it has.
type sort struct{ card, page, adminsPage, list string }

var (
	webhooks = sort{"webhook", "/benachrichtigungen", "/werkbank/webhooks", "ziele"}
	sources  = sort{"source", "/quellen", "/werkbank/quellen", "quellen"}
	places   = []string{"http://a.lan", "http://b.lan"}
	people   = []string{"ben", "cleo"}
)

const group = "Haushalt"

// thing is a webhook or a source.
type thing struct {
	sort
	id           int
	owner, place string
	// mark is the path or the token by which its requests are known.
	mark           string
	state          string
	setUpBy, asker string
	// position is a webhook's switch. Only a source has numbers, and a token that can be dropped.
	position            string
	staysOff            bool
	hasNumbers, dropped bool
	// restored says that its request has come back with a backup.
	restored bool
}

type lock struct {
	id                   int
	hook                 *thing
	owner, person, place string
}

type history struct {
	*World
	dice     *rand.Rand
	clients  map[string]*Client
	browsers map[string]*Browser
	servers  []*Receiver

	listed  map[sort][]string
	members map[string]bool
	things  []*thing
	locks   []lock
	counts  map[string]int // ids, and marks, given out so far
	seen    map[string]bool
	saved   *snapshot
	// hasEntry says whether everyone has the to-do that comes and goes with each step.
	hasEntry bool
}

// snapshot is a backup, and what the history held when it was made.
type snapshot struct {
	history
	file   []byte
	secret backup.Secret
}

func TestCardListsAndMarkAgreeWithWhatIsSentAndRead(t *testing.T) {
	seen := map[string]bool{}
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			Run(t, func(_ *testing.T, w *World) {
				h := newHistory(w, seed, seen)
				for range 130 {
					h.step()
					h.checkTraffic()
					h.checkPages()
				}
			}, func(f *config.Flags) { f.Grace = "30s" })
		})
	}
	for _, want := range []string{
		"Active", "Awaits approval", "Declined", "Not approved", "No target", "Locked", "Orphaned", "Off", "Readable",
		"No longer approved", "held by a lock", "held by the lock of a deleted webhook", "granted despite a lock",
		"edited while waiting", "deleted while waiting", "left while waiting", "taken over", "lifted",
		"restored to waiting", "restored while waiting", "answered after a restore",
	} {
		if !seen[want] {
			t.Errorf("no history reached %q", want)
		}
	}
}

func newHistory(w *World, seed uint64, seen map[string]bool) *history {
	h := &history{
		World: w, dice: rand.New(rand.NewPCG(seed, 1)), seen: seen,
		clients: map[string]*Client{"anna": w.Admin("anna")}, browsers: map[string]*Browser{},
		listed: map[sort][]string{}, members: map[string]bool{}, counts: map[string]int{},
	}
	for _, name := range people {
		h.clients[name], h.members[name] = w.User(name), true
	}
	for name, client := range h.clients {
		h.browsers[name] = client.Browser()
	}
	h.clients[group] = w.Group(group, h.clients["ben"], h.clients["cleo"])
	for _, place := range places {
		server := w.Receiver(place)
		server.Answer(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(`{"neuePost":1}`)) })
		h.servers = append(h.servers, server)
	}
	return h
}

func pick[T any](h *history, from []T) T { return from[h.dice.IntN(len(from))] }

func (h *history) next(counter string) int {
	h.counts[counter]++
	return h.counts[counter]
}

func (h *history) step() {
	person, kind := pick(h, people), pick(h, []sort{webhooks, webhooks, sources})
	reachable := slices.DeleteFunc(slices.Clone(h.things), func(t *thing) bool { return !h.actsFor(person, t.owner) })
	switch roll := h.dice.IntN(24); {
	case roll >= 22 && h.saved == nil:
		h.backUp()
	case roll >= 22:
		h.restore()
	case roll < 2:
		h.toggleLine(kind, pick(h, places))
	case roll < 4:
		h.toggleMembership(person)
	case roll < 5:
		h.liftLock()
	case roll < 7:
		h.switchOn(person, reachable)
	case roll < 11 && len(h.things) < 7, len(reachable) == 0:
		owner := person
		if h.members[person] && h.dice.IntN(3) > 0 {
			owner = group
		}
		h.save(person, &thing{sort: kind, owner: owner, position: "on"})
	default:
		steps := []func(string, *thing){
			h.save, h.save, h.answer, h.answer, h.askOrWithdraw, h.askOrWithdraw, h.toggleLock, h.delete,
		}
		pick(h, steps)(person, pick(h, reachable))
	}
	h.review()
}

func (h *history) actsFor(person, owner string) bool {
	return person == owner || owner == group && h.members[person]
}

func (h *history) pageOf(t *thing) string { return h.clients[t.owner].User.Home() + t.page }
func (h *history) pathOf(t *thing) string { return fmt.Sprint(h.pageOf(t), "/", t.id) }

func (h *history) post(person, path string, status int, fields ...string) {
	h.T.Helper()
	h.T.Log(person, path, fields)
	h.browsers[person].Post(path, fields...).Want(status)
}

func (h *history) covered(t *thing) bool { return slices.Contains(h.listed[t.sort], t.place) }

func (h *history) held(t *thing) bool {
	at := slices.IndexFunc(h.locks, func(l lock) bool {
		return t.sort == webhooks && l.place == t.place && (l.owner == t.owner || l.person == t.setUpBy)
	})
	if at >= 0 && t.state == "waiting" && h.covered(t) {
		h.seen["held by a lock"] = true
		if h.locks[at].hook == nil {
			h.seen["held by the lock of a deleted webhook"] = true
		}
	}
	return at >= 0
}

// review stops what is not listed, and starts what lacks nothing.
func (h *history) review() {
	for _, t := range h.things {
		switch {
		case t.state == "approved" && !h.covered(t):
			t.state = "revoked"
		case h.covered(t) && (t.state == "revoked" || !h.held(t)):
			t.state = "approved"
		}
		t.hasNumbers = t.hasNumbers || t.sort == sources && t.state == "approved" && !t.dropped
	}
}

// save adds or edits a thing, with the button that asks for whatever is missing.
func (h *history) save(person string, t *thing) {
	edited := *t
	edited.place, edited.mark, edited.setUpBy = pick(h, places), fmt.Sprint("mark", h.next("mark")), person
	edited.dropped = false
	path, fields := h.pathOf(t), []string{"art", "dms", "url", edited.place, "token", edited.mark}
	if t.sort == webhooks {
		path, fields = path+"/bearbeiten", []string{"url", edited.place + "/" + edited.mark}
	}
	if t.id == 0 {
		edited.id, path = h.next(t.card), h.pageOf(t)+"/neu"
		h.things = append(h.things, t)
	}
	status, staysLocked := http.StatusOK, t.position == "locked" && t.state == "approved"
	switch {
	case h.covered(&edited) && (staysLocked || !h.held(&edited)):
		edited.state = "approved"
	case t.position == "locked":
		edited, status = *t, http.StatusForbidden
	case t.state != "waiting" || t.place != edited.place:
		h.seen["edited while waiting"] = h.seen["edited while waiting"] || t.state == "waiting"
		edited.state, edited.asker = "waiting", person
	}
	*t = edited
	h.post(person, path, status, append(fields, "name", fmt.Sprint(t.card, t.id), "bitten", "1")...)
}

func (h *history) answer(_ string, t *thing) {
	answer, status := pick(h, []string{"freigeben", "ablehnen"}), http.StatusOK
	if t.restored && t.state == "waiting" {
		h.seen["answered after a restore"] = true
	}
	switch {
	case t.state != "waiting":
		status = http.StatusConflict
	case answer == "ablehnen":
		t.state = "declined"
	default:
		h.seen["granted despite a lock"] = h.seen["granted despite a lock"] || h.held(t)
		t.state = "approved"
		if !h.covered(t) {
			h.listed[t.sort] = append(h.listed[t.sort], t.place)
		}
	}
	h.post("anna", fmt.Sprint(t.adminsPage, "/anfragen/", t.id, "/", answer), status, "fuer", t.place)
}

func (h *history) askOrWithdraw(person string, t *thing) {
	action, status := "/freigabe", http.StatusOK
	switch {
	case t.state == "waiting":
		t.state, action = "unasked", "/zurueckziehen"
	case t.state == "approved":
	case t.position == "locked":
		status = http.StatusForbidden
	default:
		t.state, t.asker = "waiting", person
	}
	h.post(person, h.pathOf(t)+action, status)
}

func (h *history) toggleLine(kind sort, place string) {
	if at := slices.Index(h.listed[kind], place); at >= 0 {
		h.listed[kind] = slices.Delete(h.listed[kind], at, at+1)
	} else {
		h.listed[kind] = append(h.listed[kind], place)
	}
	h.post("anna", kind.adminsPage, http.StatusOK, kind.list, strings.Join(h.listed[kind], "\n"))
}

func (h *history) toggleLock(_ string, t *thing) {
	path := fmt.Sprint(t.adminsPage, "/", t.id)
	switch {
	case t.sort == sources:
	case t.position == "locked":
		t.position = map[bool]string{false: "on", true: "off"}[t.staysOff]
		h.locks = slices.DeleteFunc(h.locks, func(l lock) bool { return l.hook == t })
		h.post("anna", path+"/einschalten", http.StatusOK)
	default:
		t.position, t.staysOff = "locked", t.position != "on"
		if t.state == "waiting" {
			t.state = "declined"
		}
		h.locks = append(h.locks, lock{h.next("lock"), t, t.owner, t.setUpBy, t.place})
		h.post("anna", path+"/ausschalten", http.StatusOK)
	}
}

func (h *history) liftLock() {
	if at := slices.IndexFunc(h.locks, func(l lock) bool { return l.hook == nil }); at >= 0 {
		h.post("anna", fmt.Sprint("/werkbank/webhooks/sperren/", h.locks[at].id, "/aufheben"), http.StatusOK)
		h.locks, h.seen["lifted"] = slices.Delete(h.locks, at, at+1), true
	}
}

// switchOn looks for a webhook that is off, since few are.
func (h *history) switchOn(person string, among []*thing) {
	at := slices.IndexFunc(among, func(t *thing) bool { return t.position == "off" || t.position == "orphaned" })
	if at < 0 {
		return
	}
	t := among[at]
	if t.position == "orphaned" && h.dice.IntN(3) == 0 {
		t.position = "off"
		h.post(person, h.pathOf(t)+"/ausschalten", http.StatusOK)
		return
	}
	if t.owner == group && !h.members[t.setUpBy] {
		t.setUpBy, h.seen["taken over"] = person, true
	}
	t.position = "on"
	h.post(person, h.pathOf(t)+"/einschalten", http.StatusOK)
}

func (h *history) delete(person string, t *thing) {
	h.things = slices.DeleteFunc(h.things, func(other *thing) bool { return other == t })
	h.seen["deleted while waiting"] = h.seen["deleted while waiting"] || t.state == "waiting"
	if t.sort == webhooks && h.dice.IntN(4) == 0 {
		h.locks = slices.DeleteFunc(h.locks, func(l lock) bool { return l.hook == t })
		h.post("anna", fmt.Sprint(t.adminsPage, "/", t.id, "/loeschen"), http.StatusOK)
		return
	}
	if at := slices.IndexFunc(h.locks, func(l lock) bool { return l.hook == t }); at >= 0 {
		h.locks[at].hook = nil
	}
	h.post(person, h.pathOf(t)+"/loeschen", http.StatusOK)
}

func (h *history) toggleMembership(person string) {
	home := h.clients[group].User.Home()
	h.members[person] = !h.members[person]
	if h.members[person] {
		h.post("anna", "/werkbank/benutzer"+home+"/aufnehmen", http.StatusOK,
			"mitglied", h.clients[person].User.ID.String())
		return
	}
	for _, t := range h.things {
		if t.owner == group && t.state == "waiting" && t.asker == person {
			t.state, h.seen["left while waiting"] = "unasked", true
		}
		switch {
		case t.owner != group || t.setUpBy != person:
		case t.sort == sources:
			t.dropped = true
		case t.position == "locked":
			t.staysOff = true
		case t.position == "on":
			t.position = "orphaned"
		}
	}
	h.post(person, home+"/verlassen", http.StatusOK)
}

func (h *history) backUp() {
	key, err := age.GenerateX25519Identity()
	h.Check(err)
	var file bytes.Buffer
	h.Check(h.App.Backups.Create(h.T.Context(), "anna", &file, key.Recipient()))
	h.saved = &snapshot{history: h.clone(), file: file.Bytes()}
	h.saved.secret, err = backup.Identity(key.String())
	h.Check(err)
}

// clone shares the counts, since no restore gives an id out again.
func (h *history) clone() history {
	c := *h
	c.members, c.locks, c.things = maps.Clone(h.members), slices.Clone(h.locks), nil
	c.listed = map[sort][]string{webhooks: slices.Clone(h.listed[webhooks]), sources: slices.Clone(h.listed[sources])}
	for _, t := range h.things {
		twin := new(*t)
		c.things = append(c.things, twin)
		for i := range c.locks {
			if c.locks[i].hook == t {
				c.locks[i].hook = twin
			}
		}
	}
	return c
}

// restore goes back to the backup: requests, answers and locks are then as they were in it.
func (h *history) restore() {
	h.T.Log("restore")
	waits := func(t *thing) bool { return t.state == "waiting" }
	if slices.ContainsFunc(h.things, waits) {
		h.seen["restored while waiting"] = true
	}
	unpacked, err := backup.Unpack(h.T.Context(), h.App.Config, bytes.NewReader(h.saved.file), h.saved.secret)
	h.Check(err)
	_, err = h.App.Backups.Restore(h.T.Context(), "anna", unpacked, backup.Choices{Resend: h.dice.IntN(2) == 0})
	h.Check(err)
	*h = h.saved.history
	for _, t := range h.things {
		if t.restored = waits(t); t.restored {
			h.seen["restored to waiting"] = true
		}
	}
	for name, browser := range h.browsers {
		browser.Post("/anmelden", "name", name, "passwort", Password).Want(http.StatusOK)
	}
}

// badge is what every page must call a thing, and raises whether its owner must get the "!".
func (t *thing) badge() (badge string, raises bool) {
	request := map[string]string{
		"waiting": "Awaits approval", "declined": "Declined", "unasked": "Not approved",
	}[t.state]
	switch {
	case t.position == "locked":
		return "Locked", true
	case request != "":
		return request, t.hasNumbers
	case t.position == "orphaned":
		return "Orphaned", true
	case t.position == "off":
		return "Off", false
	case t.sort == webhooks && t.state == "revoked":
		return "No target", true
	case t.sort == webhooks:
		return "Active", false
	case t.state == "revoked":
		return "No longer approved", t.hasNumbers
	case t.dropped:
		return "Unreadable", true
	}
	return "Readable", false
}

// checkTraffic changes everyone's numbers, and compares who then sends or reads where.
func (h *history) checkTraffic() {
	got, want := map[string]bool{}, map[string]bool{}
	h.Sleep(time.Second)
	h.hasEntry = !h.hasEntry
	for _, owner := range append([]string{group}, people...) {
		if h.hasEntry {
			h.clients[owner].Do("PUT ich/eintraege/1", `{"art":"aufgabe","titel":"A"}`)
		} else {
			h.clients[owner].Do("DELETE ich/eintraege/1", "").Want(http.StatusNoContent)
		}
	}
	h.Sleep(70 * time.Second)
	for _, server := range h.servers {
		for _, request := range server.Take() {
			mark := strings.TrimPrefix(request.URI, "/")
			if request.Method == http.MethodGet {
				mark = strings.TrimPrefix(request.Header.Get("Authorization"), "Bearer ")
			}
			got[server.URL+" "+mark] = true
		}
	}
	for _, t := range h.things {
		if badge, _ := t.badge(); badge == "Active" || badge == "Readable" {
			want[t.place+" "+t.mark] = true
		}
	}
	h.same("what was sent or read", slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
}

var (
	badges   = regexp.MustCompile(`class="badge \w+">([^<]+)<`)
	requests = regexp.MustCompile(`(/werkbank/\w+)/anfragen/(\d+)/freigeben`)
	liftable = regexp.MustCompile(`/sperren/(\d+)/aufheben`)
)

func all(pattern *regexp.Regexp, page string) (found []string) {
	for _, match := range pattern.FindAllStringSubmatch(page, -1) {
		found = append(found, strings.Join(match[1:], " "))
	}
	return found
}

func (h *history) same(what string, got, want []string) {
	h.T.Helper()
	if !slices.Equal(got, want) {
		h.T.Fatalf("%s: %q, want %q", what, got, want)
	}
}

func (h *history) checkPages() {
	var asked, disturbed, locksLeft []string
	listed, marked := map[sort][]string{}, map[string]bool{}
	for _, t := range h.things {
		badge, raises := t.badge()
		h.seen[badge], listed[t.sort] = true, append(listed[t.sort], badge)
		if t.state == "waiting" {
			asked = append(asked, fmt.Sprint(t.adminsPage, " ", t.id))
		}
		if raises && t.sort == webhooks {
			disturbed = append(disturbed, badge)
		}
		for _, person := range people {
			if h.actsFor(person, t.owner) {
				marked[person] = marked[person] || raises
				h.checkCard(person, t, badge)
			}
		}
	}
	for _, l := range h.locks {
		if l.hook == nil {
			locksLeft = append(locksLeft, fmt.Sprint(l.id))
		}
	}
	admin := h.browsers["anna"]
	page := admin.Get(webhooks.adminsPage).Body
	h.same("all webhooks", all(badges, page), listed[webhooks])
	h.same("the locks left", all(liftable, page), locksLeft)
	h.same("the requests", slices.Sorted(slices.Values(all(requests, page))), slices.Sorted(slices.Values(asked)))
	h.same("all sources", all(badges, admin.Get(sources.adminsPage).Body), listed[sources])
	h.same("the disturbed", all(badges, admin.Get(webhooks.adminsPage+"?gestoert=1").Body), disturbed)
	marked["anna"] = len(asked)+len(disturbed) > 0
	for person, browser := range h.browsers {
		Equal(h.T, "the ! of "+person, strings.Contains(browser.Get("/").Body, `class="mark"`), marked[person])
	}
}

// checkCard also looks for the button that leads on.
func (h *history) checkCard(person string, t *thing, badge string) {
	_, card, _ := strings.Cut(h.browsers[person].Get(h.pageOf(t)).Body, fmt.Sprintf(`id="%s-%d"`, t.card, t.id))
	card, _, _ = strings.Cut(card, "</article>")
	unlocked := t.position != "locked"
	for text, want := range map[string]bool{
		">" + badge + "<": badge != "Readable",
		"/zurueckziehen":  t.state == "waiting",
		"/freigabe":       t.state != "waiting" && t.state != "approved" && unlocked,
		"Take over":       t.position == "orphaned",
	} {
		if strings.Contains(card, text) != want {
			h.T.Fatalf("%s on the card of %+v is not %t: %s", text, *t, want, card)
		}
	}
}
