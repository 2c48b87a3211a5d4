package api

import (
	"net/http"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/event"
)

const oneEventWebhook = "/api/v1/werkbank/ereignis-webhooks/{id}"

type eventWebhookJSON struct {
	ID          string       `json:"id"`
	URL         string       `json:"url"`
	Types       []event.Type `json:"ereignisse"`
	Surveys     []string     `json:"umfragen"`
	Active      bool         `json:"aktiv"`
	Status      event.Switch `json:"zustand" jsonschema:"aktiv, aus (by an admin) or abgeschaltet (after a day of failures)"`
	Failures    int          `json:"fehlschlaege" jsonschema:"failed attempts since the last success"`
	Pending     int          `json:"ausstehend"`
	Missed      int          `json:"fehlgeschlagen" jsonschema:"failed deliveries that have not been resent, without test events"`
	Lost        bool         `json:"geheimnisVerloren" jsonschema:"its secret went with a lost instance key"`
	RotationEnd *string      `json:"altesGeheimnisBis" jsonschema:"until when the previous secret signs too"`
}

type newEventWebhookJSON struct {
	eventWebhookJSON
	secretJSON
}

func showEventWebhook(w event.Webhook) eventWebhookJSON {
	return eventWebhookJSON{
		ID: w.ID.String(), URL: w.URL, Types: w.Types, Surveys: w.Surveys, Active: w.Switch == event.On,
		Status: w.Switch, Failures: w.Failures, Pending: w.Pending, Missed: w.Missed, Lost: w.Lost,
		RotationEnd: stamp(w.RotationEnd),
	}
}

func (s *handlers) eventWebhookRoutes() []route {
	const all, one = "/api/v1/werkbank/ereignis-webhooks", oneEventWebhook
	return []route{
		op("GET "+all, workbench, http.StatusOK, "The event webhooks", s.listEventWebhooks),
		op("POST "+all, workbench, http.StatusCreated, "Add an event webhook", s.createEventWebhook),
		op("GET "+one, workbench, http.StatusOK, "One event webhook", s.getEventWebhook),
		op("PATCH "+one, workbench, http.StatusOK,
			"Change an event webhook; switching it off fails its pending deliveries", s.patchEventWebhook),
		op("DELETE "+one, workbench, http.StatusNoContent, "Delete an event webhook with its log",
			s.deleteEventWebhook),
		op("GET "+one+"/geheimnis", workbench, http.StatusOK, "Show the secret; the audit log notes it",
			s.revealEventSecret),
		op("POST "+one+"/geheimnis", workbench, http.StatusOK,
			"Rotate the secret; the previous one signs too for 24 hours", s.rotateEventSecret),
		op("POST "+one+"/probe", workbench, http.StatusOK,
			"Send webhook.test once; 200 whether that works or not", s.probeEventWebhook),
	}
}

func (s *handlers) listEventWebhooks(*call, none) ([]eventWebhookJSON, error) {
	webhooks, err := s.Events.List()
	return each(webhooks, showEventWebhook), err
}

func (s *handlers) createEventWebhook(c *call, draft event.Draft) (newEventWebhookJSON, error) {
	id, secret, err := s.Events.Create(c.r.Context(), c.Person, draft)
	if err != nil {
		return newEventWebhookJSON{}, err
	}
	out, err := s.eventWebhook(id)
	return newEventWebhookJSON{out, secretJSON{secret}}, err
}

func (s *handlers) getEventWebhook(c *call, _ none) (eventWebhookJSON, error) {
	return s.eventWebhook(c.id())
}

func (s *handlers) eventWebhook(id db.ID) (eventWebhookJSON, error) {
	w, err := s.Events.Get(id)
	return showEventWebhook(w), err
}

func (s *handlers) patchEventWebhook(c *call, draft event.Draft) (eventWebhookJSON, error) {
	if err := s.Events.Update(c.r.Context(), c.Person, c.id(), draft); err != nil {
		return eventWebhookJSON{}, err
	}
	return s.eventWebhook(c.id())
}

func (s *handlers) deleteEventWebhook(c *call, _ none) (none, error) {
	return none{}, s.Events.Delete(c.Person, c.id())
}

func (s *handlers) revealEventSecret(c *call, _ none) (secretJSON, error) {
	secret, err := s.Events.Reveal(c.Person, c.id())
	return secretJSON{secret}, err
}

func (s *handlers) rotateEventSecret(c *call, _ none) (secretJSON, error) {
	secret, err := s.Events.Rotate(c.Person, c.id())
	return secretJSON{secret}, err
}

func (s *handlers) probeEventWebhook(c *call, _ none) (attemptJSON, error) {
	made, err := s.Events.Probe(c.r.Context(), c.Person, c.id())
	return c.showAttempt(made), err
}
