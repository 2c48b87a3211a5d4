package api

import (
	"net/http"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/transport/signature"
	"zaehlwerk/app/webhook"
	"zaehlwerk/app/webhook/receiver"
)

// webhookFields are what the owner and the admins see alike.
type webhookFields struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	URL      string `json:"url"`
	Receiver string `json:"empfaenger"`
	HasLogin bool   `json:"hatZugang"`
	Active   bool   `json:"aktiv"`

	Status string `json:"zustand" jsonschema:"aktiv, aus (by the owner), gesperrt (by an admin), abgeschaltet (by the ladder) or ziel_fehlt"`
	Lost   bool   `json:"geheimnisVerloren" jsonschema:"its secret, login or address went with a lost instance key"`

	Failures    int           `json:"fehlschlaege"`
	Next        *string       `json:"naechsterVersuch"`
	Refresh     int64         `json:"auffrischen"`
	Revive      bool          `json:"selbstEinschalten"`
	PausedUntil *calendar.Day `json:"pauseBis"`
}

type webhookJSON = withFields[ownWebhook]

type ownWebhook struct {
	webhookFields
	Last *attemptJSON `json:"letzteZustellung" jsonschema:"the latest attempt that was no probe"`

	Connection *connectionJSON `json:"verbindung,omitempty" jsonschema:"for mqtt alone"`
}

type connectionJSON struct {
	Connected   bool     `json:"verbunden"`
	Cause       *string  `json:"fehler" jsonschema:"why the broker cannot be kept up to date"`
	Unconfirmed []string `json:"unbestaetigt" jsonschema:"the topics whose last message did not come back"`
}

type secretJSON struct {
	Secret signature.Secret `json:"geheimnis"`
}

type newWebhook struct {
	ownWebhook
	secretJSON
}

func showWebhookFields(w webhook.Listing) webhookFields {
	return webhookFields{
		ID: w.ID.String(), Name: w.Name, URL: w.URL, Receiver: w.Receiver, HasLogin: w.HasLogin(),
		Active: w.Switch == webhook.On, Status: w.Status(), Lost: w.Lost, Failures: w.Failures, Next: stamp(w.Due),
		Refresh: int64(w.Refresh.Seconds()), Revive: w.Revive, PausedUntil: orNull(w.PausedUntil),
	}
}

func (c *call) showWebhook(w webhook.Listing) webhookJSON {
	out := ownWebhook{webhookFields: showWebhookFields(w)}
	if w.Last != nil {
		out.Last = new(c.showAttempt(*w.Last))
	}
	if _, isMQTT := w.Topics(); isMQTT {
		out.Connection = &connectionJSON{
			Connected: w.Connection.Connected, Unconfirmed: append([]string{}, w.Connection.Unconfirmed...),
		}
		if !w.LapseSince.IsZero() {
			out.Connection.Cause = c.say(w.Lapse)
		}
	}
	return webhookJSON{out, receiver.Fields.Show(w.Kind())}
}

func (s *handlers) webhookRoutes() []route {
	const all, one = "/api/v1/ich/webhooks", "/api/v1/ich/webhooks/{id}"
	return append(withKinds(receiver.Fields,
		op("GET "+all, read, http.StatusOK, "The counter webhooks", s.listWebhooks),
		op("POST "+all, write, http.StatusCreated, "Add a webhook; only this reply has its secret", s.createWebhook),
		op("GET "+one, read, http.StatusOK, "One webhook", s.getWebhook),
		op("PATCH "+one, write, http.StatusOK, "Change a webhook, or switch it on or off", s.patchWebhook)),
		op("DELETE "+one, write, http.StatusNoContent, "Delete a webhook with its history", s.deleteWebhook),
		op("POST "+one+"/probe", write, http.StatusOK,
			"Send the current numbers once; 200 whether that works or not", s.probeWebhook),
		op("POST "+one+"/geheimnis", write, http.StatusOK, "Replace the secret at once", s.newWebhookSecret),
		op("GET "+one+"/zustellungen", read, http.StatusOK,
			"The attempts of the last 30 days, newest first", s.webhookHistory),
		op("GET "+one+"/vorlage", read, http.StatusOK,
			"What to paste into the receiver; 404 if it needs nothing", s.webhookHandover),
		op("GET /api/v1/ich/push-schluessel", read, http.StatusOK,
			"The public key to which a browser subscribes, for a webhook of the kind browser", s.getPushKey),
	)
}

func (s *handlers) listWebhooks(c *call, _ none) ([]webhookJSON, error) {
	webhooks, err := s.Webhooks.Of(c.Owner.ID)
	return each(webhooks, c.showWebhook), err
}

func (s *handlers) createWebhook(c *call, draft webhook.Draft) (withFields[newWebhook], error) {
	draft.From.Site = s.Site.Absolute(c.r, "")
	id, secret, err := s.Webhooks.Create(c.Actor, draft)
	if err != nil {
		return withFields[newWebhook]{}, err
	}
	out, err := s.webhook(c, id)
	return withFields[newWebhook]{newWebhook{out.head, secretJSON{secret}}, out.fields}, err
}

func (s *handlers) getWebhook(c *call, _ none) (webhookJSON, error) { return s.webhook(c, c.id()) }

func (s *handlers) webhook(c *call, id db.ID) (webhookJSON, error) {
	w, err := s.Webhooks.Get(c.Owner.ID, id)
	return c.showWebhook(w), err
}

func (s *handlers) patchWebhook(c *call, draft webhook.Draft) (webhookJSON, error) {
	if err := s.Webhooks.Update(c.Actor, c.id(), draft); err != nil {
		return webhookJSON{}, err
	}
	return s.webhook(c, c.id())
}

func (s *handlers) deleteWebhook(c *call, _ none) (none, error) {
	return none{}, s.Webhooks.Delete(c.Actor, c.id())
}

func (s *handlers) probeWebhook(c *call, _ none) (attemptJSON, error) {
	made, err := s.Webhooks.Probe(c.r.Context(), c.Actor, c.id())
	return c.showAttempt(made), err
}

func (s *handlers) newWebhookSecret(c *call, _ none) (secretJSON, error) {
	secret, err := s.Webhooks.NewSecret(c.Actor, c.id())
	return secretJSON{secret}, err
}

func (s *handlers) webhookHistory(c *call, _ none) ([]attemptJSON, error) {
	w, err := s.Webhooks.Get(c.Owner.ID, c.id())
	if err != nil {
		return nil, err
	}
	attempts, err := s.Webhooks.History(w.Webhook, webhook.MaxHistory)
	return each(attempts, c.showAttempt), err
}

func (s *handlers) webhookHandover(c *call, _ none) (text, error) {
	w, err := s.Webhooks.Get(c.Owner.ID, c.id())
	if err != nil {
		return text{}, err
	}
	handover := w.Handover(c.language())
	if handover.Text == "" {
		return text{}, fault.New(fault.NotFound, "api.no_handover")
	}
	return text{handover.ContentType, handover.Text}, nil
}

type pushKeyJSON struct {
	Key string `json:"schluessel" jsonschema:"the applicationServerKey, in base64url"`
}

func (s *handlers) getPushKey(*call, none) (pushKeyJSON, error) {
	key, err := s.Webhooks.PushKey()
	return pushKeyJSON{key}, err
}
