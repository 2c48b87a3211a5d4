package everyday_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"zaehlwerk/app/apptest"
	. "zaehlwerk/app/source/paperless/paperlesstest"
)

const (
	workerLag = 2 * time.Second
	// justNow is how long a change to a document is put down to the last deed on it.
	justNow = 10 * time.Minute
)

// logins are Paperless's accounts.
var logins = map[string]int{"anna": Anna, "ben": Ben, "shared": 20}

func (h *household) setUpPaperless() {
	h.paperless = NewServer(pick(h, []string{V2, V3}))
	h.paperless.Change(func(d *Data) {
		writer := d.Accounts[1].Permissions
		d.Accounts, d.Documents, d.Tags = nil, nil, d.Tags[:Done]
		for name, id := range logins {
			d.Accounts = append(d.Accounts, Account{ID: id, Name: name, Permissions: writer})
		}
		d.WorkerLag = workerLag
		d.Workflows = []Workflow{{IfTagged: Done, RemoveTags: []int{ToDo}, RemoveFields: []int{Due}}}
	})
	for _, address := range []string{paperlessByName, paperlessByAlias} {
		h.world.Net.Serve(address, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			var isCutOff bool
			h.paperless.Change(func(*Data) { isCutOff = slices.Contains(h.cutOff, address) }) // under its lock
			if isCutOff {
				apptest.Reset(w, r)
			}
			h.paperless.ServeHTTP(w, r)
		}))
	}
}

// cutOffPaperless takes it off the network, at one address or at both. It comes back after a few episodes.
func (h *household) cutOffPaperless() {
	h.catchUp()
	if len(h.cutOff) == 0 {
		h.setCutOff(pick(h, [][]string{{paperlessByName}, {paperlessByAlias}, {paperlessByName, paperlessByAlias}})...)
	}
}

func (h *household) setCutOff(addresses ...string) {
	h.say("Paperless is cut off at %v", addresses)
	h.paperless.Change(func(*Data) { h.cutOff = addresses })
	h.mustPoke = true
}

func (h *household) addOrDeleteSource() {
	h.catchUp()
	chosen := pick(h, setups)
	i := slices.IndexFunc(h.sources, func(s source) bool { return s.setup == chosen })
	switch {
	case i < 0 && !h.isCutOff(chosen):
		h.addSource(chosen)
	case i >= 0 && h.oneIn(2):
		h.say("%v deletes source %s", chosen.owner, h.sources[i].id)
		h.clients[chosen.owner].Do("DELETE ich/quellen/"+h.sources[i].id, "").Want(http.StatusNoContent)
		h.sources = slices.Delete(h.sources, i, i+1)
	}
}

func (h *household) addSource(s setup) {
	body := fmt.Sprintf(`{"art":"ordner","pfad":%q,"endungen":[%q]}`, filepath.Join(h.folders, s.folder), s.ending)
	if s.isPaperless() {
		body = fmt.Sprintf(`{"art":"paperless","url":%q,"token":%q,"vorlauf":%d,"titel":%t,"abhaken":true,`+
			`"aufgabenTags":[%d],"erledigtTags":[%d],"fristFeld":%d}`,
			s.address, Token(s.login), s.lead, s.titles, ToDo, Done, Due)
	}
	reply := h.clients[s.owner].Do("POST ich/quellen", body).Want(http.StatusCreated)
	added := source{setup: s, serial: h.next(), id: reply.Get("id"), items: map[thing]item{}}
	h.say("%v adds source %s: %+v", s.owner, added.id, s)
	address, err := url.Parse(reply.Get("anstossUrl"))
	h.world.Check(err)
	h.pokePaths[added.serial] = address.Path
	h.read(&added)
	h.sources = append(h.sources, added)
}

// poke tells the sources that something has changed, in any order.
func (h *household) poke() {
	for _, i := range h.random.Perm(len(h.sources)) {
		h.world.Anonymous().Do("POST "+h.pokePaths[h.sources[i].serial], "").Want(http.StatusAccepted)
		h.world.Sleep(100 * time.Millisecond)
	}
	h.mustPoke = false
}

func (h *household) receiveLetter() {
	d := document{thing: thing{aDocument, len(h.documents)}, title: h.newTitle()}
	d.owner = pick(h, []string{"", "", "anna", "ben"})
	d.inbox, d.toDo = !h.oneIn(4), h.oneIn(2)
	if h.oneIn(2) {
		d.due = h.someDay()
	}
	h.say("Paperless gets %v of %q, %s: %+v", d.thing, d.owner, d.title, d.marks)
	h.paperless.Change(func(data *Data) { data.Add(Document{Title: d.title, Owner: logins[d.owner]}) })
	h.documents = append(h.documents, d)
	h.saveInPaperless(&h.documents[d.number])
}

// editInPaperless leaves alone what was just handled in the app, which would put the change down to a workflow.
func (h *household) editInPaperless() {
	if len(h.documents) == 0 {
		return
	}
	d := &h.documents[h.random.IntN(len(h.documents))]
	if d.trashed || h.now().Sub(d.handled) <= justNow {
		return
	}
	pick(h, []func(){
		func() { d.inbox = !d.inbox },
		func() { d.toDo, d.done = true, false },
		func() { d.inbox, d.done = false, true },
		func() { d.due = h.someDay() },
		func() { d.trashed = h.oneIn(2) },
	})()
	h.say("%v is edited in Paperless: %+v, in the trash: %t", d.thing, d.marks, d.trashed)
	h.saveInPaperless(d)
}

// paperlessID is a document's id there.
func paperlessID(t thing) int { return t.number + 1 }

func (h *household) saveInPaperless(d *document) {
	d.isEdited, h.mustPoke = true, true
	h.paperless.Change(func(data *Data) {
		saved := data.Edit(paperlessID(d.thing))
		saved.Tags, saved.Values, saved.Trashed = d.tags(), Values{}, d.trashed
		if d.due != 0 {
			saved.Values[Due] = d.due.String()
		}
		data.Enqueue(saved.ID)
	})
}

func (m marks) tags() (tags []int) {
	for tag, has := range []bool{Inbox: m.inbox, ToDo: m.toDo, Done: m.done} {
		if has {
			tags = append(tags, tag)
		}
	}
	return tags
}

// changeFiles scans a file, files one away, or both. A start forgets which files there were, so that a new
// one beside one that has gone makes no news. Therefore none goes before an upheaval.
func (h *household) changeFiles() {
	h.mustPoke = true
	path := func(number int) string {
		return filepath.Join(h.folders, h.files[number].folder, fmt.Sprint("scan", number, h.files[number].ending))
	}
	if len(h.files) > 0 && !h.upheavalFollows && !h.oneIn(3) {
		number := pick(h, slices.Sorted(maps.Keys(h.files)))
		h.say("file %d is taken out: %v", number, h.files[number])
		h.world.Check(os.Remove(path(number)))
		delete(h.files, number)
	}
	if !h.oneIn(4) {
		number := h.next()
		h.files[number] = file{pick(h, []string{"scans", "scans/anna"}), pick(h, []string{".pdf", ".jpg"})}
		h.say("file %d is scanned: %v", number, h.files[number])
		h.world.Check(os.WriteFile(path(number), []byte(strings.Repeat("x", number)), 0o600))
	}
}
