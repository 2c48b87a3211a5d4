package api

import (
	"net/http"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/event"
	"zaehlwerk/app/transport/attempt"
)

type deliveryJSON struct {
	ID         string      `json:"id" jsonschema:"the value of PollYou-Delivery"`
	EventID    string      `json:"ereignis"`
	Type       event.Type  `json:"typ"`
	State      event.State `json:"zustand" jsonschema:"ausstehend, zugestellt or fehlgeschlagen"`
	Attempts   int         `json:"versuche"`
	At         string      `json:"zeit" jsonschema:"when it was queued"`
	Status     *int        `json:"status" jsonschema:"of the last attempt, like dauerMs and fehler"`
	DurationMS *int64      `json:"dauerMs"`
	Cause      *string     `json:"fehler"`
	Next       *string     `json:"naechsterVersuch"`
	Resent     bool        `json:"erneutGesendet"`
}

type deliveryDetailJSON struct {
	deliveryJSON
	Body    string                `json:"rumpf"`
	History []deliveryAttemptJSON `json:"verlauf" jsonschema:"its attempts, newest first"`
}

// deliveryAttemptJSON leaves out the body, which is the same for all attempts.
type deliveryAttemptJSON struct {
	briefAttempt
	Reply *string `json:"antwort" jsonschema:"the first 1 KB"`
}

type resentJSON struct {
	Count int `json:"anzahl"`
}

func (c *call) showDelivery(d event.Delivery) deliveryJSON {
	out := deliveryJSON{
		ID: d.ID, EventID: d.EventID, Type: d.Type, State: d.State, Attempts: d.Attempts,
		At:     calendar.Stamp(d.CreatedAt),
		Status: orNull(d.Status), Cause: c.say(d.Cause()), Next: stamp(d.Due), Resent: d.Resent,
	}
	if d.Attempts > 0 {
		out.DurationMS = new(d.Duration.Milliseconds())
	}
	return out
}

func (s *handlers) deliveryRoutes() []route {
	const log, one = oneEventWebhook + "/zustellungen", "/{zustellung}"
	return []route{
		op("GET "+log, workbench, http.StatusOK, "The deliveries of the last 30 days, newest first", s.listDeliveries).
			paged(map[string]string{
				"zustand": "Only those that are ausstehend, zugestellt or fehlgeschlagen.",
				"suche":   "Only the delivery with this id, or those of the event with it.",
			}),
		op("POST "+log+"/erneut", workbench, http.StatusOK,
			"Resend every failed delivery that has not been resent yet", s.resendMissed),
		op("GET "+log+one, workbench, http.StatusOK, "One delivery, with its body and attempts", s.getDelivery),
		op("POST "+log+one+"/erneut", workbench, http.StatusCreated, "Queue the same event as a new delivery",
			s.resend),
		op("POST /api/v1/werkbank/zustellungen"+one+"/erneut", workbench, http.StatusCreated,
			"Resend by the value of PollYou-Delivery alone", s.resend),
	}
}

func (s *handlers) listDeliveries(c *call, _ none) ([]deliveryJSON, error) {
	filter, err := event.ParseFilter(c.r.URL.Query().Get("zustand"), c.r.URL.Query().Get("suche"))
	if err != nil {
		return nil, err
	}
	deliveries, err := page(c,
		func(before db.ID, limit int) ([]event.Delivery, error) {
			return s.Events.Deliveries(c.id(), filter, before, limit)
		},
		func(d event.Delivery) db.ID { return d.Seq })
	return each(deliveries, c.showDelivery), err
}

// delivery finds the route's delivery, which must be the webhook's if the route names one.
func (s *handlers) delivery(c *call) (event.Delivery, error) {
	d, err := s.Events.Delivery(c.param("zustellung"))
	if err == nil && c.param("id") != "" && c.id() != d.WebhookID {
		err = fault.ErrNotFound
	}
	return d, err
}

func (s *handlers) getDelivery(c *call, _ none) (deliveryDetailJSON, error) {
	d, err := s.delivery(c)
	if err != nil {
		return deliveryDetailJSON{}, err
	}
	body, attempts, err := s.Events.Detail(d)
	return deliveryDetailJSON{c.showDelivery(d), body, each(attempts, func(a attempt.Attempt) deliveryAttemptJSON {
		shown := c.showAttempt(a)
		return deliveryAttemptJSON{shown.briefAttempt, shown.Reply}
	})}, err
}

func (s *handlers) resend(c *call, _ none) (deliveryJSON, error) {
	d, err := s.delivery(c)
	if err == nil {
		d, err = s.Events.Resend(d)
	}
	return c.showDelivery(d), err
}

func (s *handlers) resendMissed(c *call, _ none) (resentJSON, error) {
	count, err := s.Events.ResendMissed(c.id())
	return resentJSON{count}, err
}
