package api

import (
	"net/http"
	"reflect"
	"slices"

	"zaehlwerk/app/base/field"
	"zaehlwerk/app/event"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/server/site"
)

// maxLargeEvents is how many events above the usual size are read at once. Others wait unread.
const maxLargeEvents = 4

type acceptedJSON struct {
	ID string `json:"id"`
}

func (s *handlers) eventRoutes() []route {
	publish := op("POST /api/v1/ereignisse", account.LevelEvents, http.StatusAccepted,
		"Publish an event of at most 1 MB and 64 levels; it is on disk when the reply comes", s.publish).
		withLargeBodies(maxLargeEvents)
	publish.in = reflect.TypeFor[event.Publication]() // the handler reads it, under the limits of an event
	return slices.Concat([]route{publish}, s.eventWebhookRoutes(), s.deliveryRoutes())
}

// withLargeBodies bounds a route's memory: at most n bodies above the usual size are handled at once.
func (r route) withLargeBodies(n int) route {
	handle, handled := r.handle, make(chan struct{}, n)
	r.handle = func(c *call) error {
		if size := c.r.ContentLength; size >= 0 && size <= site.MaxBody {
			return handle(c)
		}
		select {
		case handled <- struct{}{}:
			defer func() { <-handled }()
			return handle(c)
		case <-c.r.Context().Done():
			return c.r.Context().Err()
		}
	}
	return r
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
