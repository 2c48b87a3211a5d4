package api

import (
	"net/http"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/entry"
)

type entryJSON struct {
	ID    string        `json:"id"`
	Kind  entry.Kind    `json:"art"`
	Title string        `json:"titel"`
	Due   *calendar.Day `json:"faellig"`
	Done  bool          `json:"erledigt"`
}

func showEntry(e entry.Entry) entryJSON {
	return entryJSON{ID: e.ID, Kind: e.Kind, Title: e.Title, Due: orNull(e.Due), Done: e.Done}
}

func (s *handlers) entryRoutes() []route {
	return []route{
		op("GET /api/v1/ich/eintraege", read, http.StatusOK, "The entries, oldest first", s.listEntries).paged(nil),
		op("POST /api/v1/ich/eintraege", write, http.StatusCreated, "Add an entry", s.createEntry),
		op("GET /api/v1/ich/eintraege/{id}", read, http.StatusOK, "One entry", s.getEntry),
		op("PUT /api/v1/ich/eintraege/{id}", write, http.StatusOK, "Replace an entry, or create it under your own id (201)", s.putEntry).
			or(http.StatusCreated),
		op("PATCH /api/v1/ich/eintraege/{id}", write, http.StatusOK, "Change an entry", s.patchEntry),
		op("DELETE /api/v1/ich/eintraege/{id}", write, http.StatusNoContent, "Delete an entry", s.deleteEntry),
	}
}

func (s *handlers) listEntries(c *call, _ none) ([]entryJSON, error) {
	entries, err := page(c, func(after db.ID, limit int) ([]entry.Entry, error) { return s.Entries.After(c.Owner.ID, after, limit) },
		func(e entry.Entry) db.ID { return e.Seq })
	return each(entries, showEntry), err
}

func (s *handlers) createEntry(c *call, draft entry.Draft) (entryJSON, error) {
	e, err := s.Entries.Create(c.Owner.ID, draft)
	return showEntry(e), err
}

func (s *handlers) getEntry(c *call, _ none) (entryJSON, error) {
	e, err := s.Entries.Get(c.Owner.ID, c.param("id"))
	return showEntry(e), err
}

func (s *handlers) putEntry(c *call, draft entry.Draft) (entryJSON, error) {
	e, created, err := s.Entries.Put(c.Owner.ID, c.param("id"), draft)
	if created {
		c.status = http.StatusCreated
	}
	return showEntry(e), err
}

func (s *handlers) patchEntry(c *call, draft entry.Draft) (entryJSON, error) {
	e, err := s.Entries.Patch(c.Owner.ID, c.param("id"), draft)
	return showEntry(e), err
}

func (s *handlers) deleteEntry(c *call, _ none) (none, error) {
	return none{}, s.Entries.Delete(c.Owner.ID, c.param("id"))
}
