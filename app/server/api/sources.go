package api

import (
	"io"
	"net/http"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/source"
	"zaehlwerk/app/source/paperless"
)

type sourceJSON struct {
	ID      string          `json:"id"`
	Kind    string          `json:"art" jsonschema:"zahlen for pushed numbers"`
	Name    string          `json:"name"`
	Numbers counter.Numbers `json:"zahlen"`
	Read    *string         `json:"gelesen"`
	Cause   *string         `json:"fehler"`
	PokeURL *string         `json:"anstossUrl"`

	// The fields of other kinds are null.
	Path         *string        `json:"pfad"`
	Counter      *counter.Name  `json:"zaehler"`
	URL          *string        `json:"url"`
	MailTags     []paperless.ID `json:"postTags"`
	ToDoTags     []paperless.ID `json:"aufgabenTags"`
	DueField     *paperless.ID  `json:"fristFeld"`
	DeadlineTags []paperless.ID `json:"fristTags"`
	DoneTags     []paperless.ID `json:"erledigtTags"`
	DoneField    *paperless.ID  `json:"erledigtFeld"`
	OnlyOwn      *bool          `json:"nurEigene"`
}

func (c *call) showSource(s source.Source) sourceJSON {
	out := sourceJSON{
		ID: s.ID.String(), Kind: s.Kind, Name: s.Name, Numbers: s.Numbers, Read: stamp(s.Read), Cause: c.say(s.Cause),
		Path: orNull(s.Settings.Path), Counter: orNull(s.Settings.Counter), URL: orNull(s.Settings.URL),
	}
	if f := s.Settings.Filter; s.Kind == source.Paperless {
		list := func(ids []paperless.ID) []paperless.ID { return append([]paperless.ID{}, ids...) }
		out.MailTags, out.ToDoTags, out.DeadlineTags, out.DoneTags = list(f.MailTags), list(f.ToDoTags), list(f.DeadlineTags), list(f.DoneTags)
		out.DueField, out.DoneField, out.OnlyOwn = orNull(f.DueField), orNull(f.DoneField), &f.OnlyOwn
	}
	if s.PokePath() != "" {
		out.PokeURL = new(c.handlers.Site.Absolute(c.r, s.PokePath()))
	}
	return out
}

func (s *handlers) sourceRoutes() []route {
	const poke = "Have a source counted again; any body is ignored"
	return []route{
		op("GET /api/v1/ich/quellen", read, http.StatusOK, "The sources", s.listSources),
		op("POST /api/v1/ich/quellen", write, http.StatusCreated, "Add a source; one that cannot be read is refused", s.createSource),
		op("GET /api/v1/ich/quellen/{id}", read, http.StatusOK, "One source", s.getSource),
		op("PATCH /api/v1/ich/quellen/{id}", write, http.StatusOK, "Change a source", s.patchSource),
		op("DELETE /api/v1/ich/quellen/{id}", write, http.StatusNoContent, "Delete a source", s.deleteSource),
		op("GET "+source.PokePage+"{token}", anyone, http.StatusAccepted, poke, s.poke),
		op("POST "+source.PokePage+"{token}", anyone, http.StatusAccepted, poke, s.poke),
	}
}

func (s *handlers) listSources(c *call, _ none) ([]sourceJSON, error) {
	sources, err := s.Sources.Of(c.Owner.ID)
	return each(sources, c.showSource), err
}

func (s *handlers) createSource(c *call, draft source.Draft) (sourceJSON, error) {
	id, err := s.Sources.Create(c.r.Context(), c.Actor, draft)
	if err != nil {
		return sourceJSON{}, err
	}
	return s.source(c, id)
}

func (s *handlers) getSource(c *call, _ none) (sourceJSON, error) { return s.source(c, c.id()) }

func (s *handlers) source(c *call, id db.ID) (sourceJSON, error) {
	found, err := s.Sources.Get(c.Owner.ID, id)
	return c.showSource(found), err
}

func (s *handlers) patchSource(c *call, draft source.Draft) (sourceJSON, error) {
	if err := s.Sources.Update(c.r.Context(), c.Actor, c.id(), draft); err != nil {
		return sourceJSON{}, err
	}
	return s.source(c, c.id())
}

func (s *handlers) deleteSource(c *call, _ none) (none, error) {
	return none{}, s.Sources.Delete(c.Actor, c.id())
}

func (s *handlers) poke(c *call, _ none) (none, error) {
	err := s.Sources.Poke(c.param("token"))
	if err == nil { // a sender that is cut off in mid-document would miss the reply
		_, _ = io.Copy(io.Discard, c.r.Body) // the server's read time-out bounds this
	}
	return none{}, err
}
