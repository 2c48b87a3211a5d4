package everyday_test

import (
	"slices"
	"strings"
	"time"
)

// setup is a source that an account may have: of Paperless with a login, or else of a folder.
type setup struct {
	owner account

	address, login string
	lead           int
	titles         bool

	folder, ending string
}

const (
	paperlessByName  = "http://paperless.lan:8000"
	paperlessByAlias = "http://nas.lan:8000"
)

// setups overlap: every login sees the documents that have no owner, and the folders lie in each other.
var setups = []setup{
	{owner: anna, address: paperlessByName, login: "anna", lead: 7, titles: true},
	{owner: ben, address: paperlessByAlias, login: "ben", lead: 2, titles: true},
	{owner: home, address: paperlessByName, login: "shared", lead: 4, titles: true},
	{owner: club, address: paperlessByName, login: "ben", lead: 7},
	{owner: home, folder: "scans", ending: ".pdf"},
	{owner: anna, folder: "scans/anna"},
	{owner: ben, folder: "scans"},
}

func (s setup) isPaperless() bool { return s.login != "" }

type source struct {
	setup
	// serial tells it from every other that there has been, and id is the app's name for it.
	serial int
	id     string
	// items are what it found when it was last read.
	items map[thing]item
	// isFresh is true until the first read after it was added or restored.
	isFresh bool
	// missed are the documents that people have handled while it was cut off.
	missed []thing
}

// document is a letter in Paperless. Without an owner, every login sees it.
type document struct {
	thing
	title, owner string
	trashed      bool
	marks
	// handled is when somebody last did something to it in the app.
	handled time.Time
	// isEdited is true from an edit in Paperless until the app has had the chance to see it.
	isEdited bool
}

// marks are a document's tags and its date.
type marks struct {
	inbox, toDo, done bool
	due               day
}

// afterWorkflow is the household's workflow: what is done loses its to-do tag and its date.
func (m marks) afterWorkflow() marks {
	if m.done {
		m.toDo, m.due = false, 0
	}
	return m
}

// undone takes away what a deed added, and brings back what has gone since. Tags that were added later stay.
func (m marks) undone(before, after marks) (_ marks, possible bool) {
	m.inbox, m.toDo = m.inbox || before.inbox, m.toDo || before.toDo
	m.done = before.done || m.done && !after.done
	if m.due == 0 {
		m.due = before.due
		return m, true
	}
	possible = takeBack(&m.due, before.due, after.due)
	return m, possible
}

type file struct{ folder, ending string }

// look has a source see one document as it is now.
func (s *source) look(d document) {
	i := item{thing: d.thing, owner: s.owner, source: s.serial, lead: s.lead, mail: d.inbox}
	if !d.done {
		i.toDo, i.due = d.toDo, d.due
	}
	if s.titles {
		i.title = d.title
	}
	if rest := s.items[d.thing].rest; i.due == 0 || i.due >= rest {
		i.rest = rest
	}
	s.items[d.thing] = i
	if d.trashed || d.owner != "" && d.owner != s.login || !i.isOpen() {
		delete(s.items, d.thing)
	}
}

// follow has a source that is cut off take over what a deed has changed in another, so that it does not
// go on counting what was dealt with.
func (s *source) follow(t thing, before, after item) {
	i, isHeld := s.items[t]
	if !isHeld {
		return
	}
	if before.mail != after.mail {
		i.mail = after.mail
	}
	if before.toDo != after.toDo {
		i.toDo = after.toDo
	}
	if before.due != after.due {
		i.due = after.due
	}
	if i.due != 0 && i.due < i.rest {
		i.rest = 0
	}
	s.items[t] = i
}

func (m *model) isCutOff(s setup) bool { return slices.Contains(m.cutOff, s.address) }

func (m *model) read(s *source) {
	switch {
	case !s.isPaperless():
		clear(s.items)
		for number, f := range m.files {
			t := thing{aFile, number}
			if strings.HasPrefix(f.folder, s.folder) && strings.HasSuffix(f.ending, s.ending) {
				s.items[t] = item{thing: t, owner: s.owner, source: s.serial, mail: true}
			}
		}
	case m.isCutOff(s.setup):
		return
	default:
		for _, d := range m.documents {
			s.look(d)
		}
	}
	s.isFresh, s.missed = false, nil
}

// readAll reads every source. What a fresh one finds is no news, and neither are the deeds that one has missed.
func (m *model) readAll() {
	for i := range m.sources {
		s := &m.sources[i]
		if s.isFresh {
			m.read(s)
		}
		for _, t := range s.missed {
			if !m.isCutOff(s.setup) {
				s.look(m.documents[t.number])
			}
		}
	}
	m.announce(nobody, func() {
		for i := range m.sources {
			m.read(&m.sources[i])
		}
	})
	for i := range m.documents {
		m.documents[i].isEdited = false
	}
}

// forgetTitles follows a start.
func (m *model) forgetTitles() {
	for _, s := range m.sources {
		for t, i := range s.items {
			i.title = ""
			s.items[t] = i
		}
	}
}

// source returns nil for one that has been deleted.
func (m *model) source(serial int) *source {
	for i := range m.sources {
		if m.sources[i].serial == serial {
			return &m.sources[i]
		}
	}
	return nil
}
