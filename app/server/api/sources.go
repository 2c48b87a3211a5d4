package api

import (
	"io"
	"net/http"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/source"
)

type sourceHead struct {
	ID      string          `json:"id"`
	Kind    string          `json:"art" jsonschema:"zahlen for pushed numbers"`
	Name    string          `json:"name"`
	Numbers counter.Numbers `json:"zahlen"`
	Read    *string         `json:"gelesen"`
	Cause   *string         `json:"fehler"`
	Stale   *string         `json:"veraltet" jsonschema:"since when its numbers are stale"`
	Note    *string         `json:"hinweis" jsonschema:"what else its card says, such as files that do not count"`
	PokeURL *string         `json:"anstossUrl"`
}

// sourceJSON has null for the fields of other kinds.
type sourceJSON = withFields[sourceHead]

func (c *call) showSource(s source.Source) sourceJSON {
	head := sourceHead{
		ID: s.ID.String(), Kind: s.Kind, Name: s.Name, Numbers: s.Numbers,
		Read: stamp(s.Read), Cause: c.say(s.Cause), Stale: stamp(s.Stale), Note: c.say(s.Note),
	}
	if s.PokePath() != "" {
		head.PokeURL = new(c.handlers.Site.Absolute(c.r, s.PokePath()))
	}
	return sourceJSON{head, c.handlers.Sources.Fields().Show(s.Settings)}
}

func (s *handlers) sourceRoutes() []route {
	const all, one = "/api/v1/ich/quellen", "/api/v1/ich/quellen/{id}"
	const poke = "Have a source counted again; any body is ignored"
	return withKinds(s.Sources.Fields(),
		op("GET "+all, read, http.StatusOK, "The sources", s.listSources),
		op("POST "+all, write, http.StatusCreated, "Add a source; one that cannot be read is refused", s.createSource),
		op("GET "+one, read, http.StatusOK, "One source", s.getSource),
		op("PATCH "+one, write, http.StatusOK, "Change a source", s.patchSource),
		op("DELETE "+one, write, http.StatusNoContent, "Delete a source", s.deleteSource),
		op("GET "+source.PokePage+"{token}", anyone, http.StatusAccepted, poke, s.poke),
		op("POST "+source.PokePage+"{token}", anyone, http.StatusAccepted, poke, s.poke),
	)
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
