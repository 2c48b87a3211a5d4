package api

import (
	"net/http"
	"reflect"
	"slices"

	"zaehlwerk/app/base/field"
	"zaehlwerk/app/event"
	"zaehlwerk/app/household/account"
)

type acceptedJSON struct {
	ID string `json:"id"`
}

func (s *handlers) eventRoutes() []route {
	publish := op("POST /api/v1/ereignisse", account.LevelEvents, http.StatusAccepted,
		"Publish an event of at most 1 MB and 64 levels; it is on disk when the reply comes", s.publish)
	described := publish
	described.in = reflect.TypeFor[event.Publication]() // the handler reads it, under the limits of an event
	return slices.Concat([]route{described}, s.eventWebhookRoutes(), s.deliveryRoutes())
}

func (s *handlers) publish(c *call, _ none) (acceptedJSON, error) {
	publication, err := c.publication()
	if err != nil {
		return acceptedJSON{}, err
	}
	id, err := s.Events.Publish(publication)
	return acceptedJSON{id}, err
}

func (c *call) publication() (p event.Publication, err error) {
	text, err := c.body(event.MaxSize, "1 MB")
	if err != nil {
		return p, err
	}
	if err := event.CheckDepth(text); err != nil {
		return p, err
	}
	err = field.Decode(text, &p)
	return p, err
}
