package api

import (
	"net/http"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/entry"
)

type entryJSON struct {
	ID     string        `json:"id"`
	Kind   entry.Kind    `json:"art"`
	Title  string        `json:"titel"`
	Note   *string       `json:"notiz"`
	Due    *calendar.Day `json:"faellig"`
	Done   bool          `json:"erledigt"`
	DoneBy *string       `json:"erledigtVon" jsonschema:"the name of whoever ticked it off"`
	Lead   int           `json:"vorlauf"`
	Repeat *entry.Repeat `json:"wiederholung"`
	Group  *string       `json:"gruppe"`
}

func (c *call) showEntry(e entry.Entry) entryJSON {
	return entryJSON{
		ID: e.ID, Kind: e.Kind, Title: e.Title, Note: orNull(e.Note), Due: orNull(e.Due),
		Done: e.Done, DoneBy: orNull(e.DoneBy), Lead: e.Lead, Repeat: orNull(e.Repeat), Group: c.groupOf(e.Owner),
	}
}

func (s *handlers) entryRoutes() []route {
	const all, one = " /api/v1/ich/eintraege", " /api/v1/ich/eintraege/{id}"
	ofGroup := map[string]string{"gruppe": "A group's id, for its list in place of your own."}
	routes := []route{
		op("GET"+one, read, http.StatusOK, "One entry", s.getEntry),
		op("PUT"+one, write, http.StatusOK, "Replace an entry, or create it under your own id (201)", s.putEntry).
			or(http.StatusCreated),
		op("PATCH"+one, write, http.StatusOK, "Change an entry", s.patchEntry),
		op("DELETE"+one, write, http.StatusNoContent, "Delete an entry", s.deleteEntry),
	}
	for i := range routes {
		routes[i].query = ofGroup
	}
	return append(routes,
		op("GET"+all, read, http.StatusOK, "The entries, oldest first", s.listEntries).paged(ofGroup),
		op("POST"+all, write, http.StatusCreated, "Add an entry", s.createEntry),
		s.importRoute(),
	)
}

func (c *call) entryRef() entry.Ref { return entry.Ref{ID: c.param("id"), Group: c.query("gruppe")} }

func (s *handlers) listEntries(c *call, _ none) ([]entryJSON, error) {
	fetch := func(after db.ID, limit int) ([]entry.Entry, error) {
		return s.Entries.After(c.Owner, c.query("gruppe"), after, limit)
	}
	entries, err := page(c, fetch, func(e entry.Entry) db.ID { return e.Seq })
	return each(entries, c.showEntry), err
}

func (s *handlers) createEntry(c *call, draft entry.Draft) (entryJSON, error) {
	e, err := s.Entries.Create(c.Actor, draft)
	return c.showEntry(e), err
}

func (s *handlers) getEntry(c *call, _ none) (entryJSON, error) {
	e, err := s.Entries.Get(c.Owner, c.entryRef())
	return c.showEntry(e), err
}

func (s *handlers) putEntry(c *call, draft entry.Draft) (entryJSON, error) {
	e, created, err := s.Entries.Put(c.Actor, c.entryRef(), draft)
	if created {
		c.status = http.StatusCreated
	}
	return c.showEntry(e), err
}

func (s *handlers) patchEntry(c *call, draft entry.Draft) (entryJSON, error) {
	e, err := s.Entries.Patch(c.Actor, c.entryRef(), draft)
	return c.showEntry(e), err
}

func (s *handlers) deleteEntry(c *call, _ none) (none, error) {
	return none{}, s.Entries.Delete(c.Actor, c.entryRef())
}
