package api

import (
	"net/http"

	"zaehlwerk/app/alert"
	"zaehlwerk/app/counter"
)

type alertJSON struct {
	ID        string       `json:"id"`
	Name      string       `json:"name"`
	Counter   counter.Name `json:"zaehler"`
	Threshold int64        `json:"schwelle"`
	Shared    bool         `json:"teilen"`
}

func showAlert(a alert.Alert) alertJSON {
	return alertJSON{ID: a.ID.String(), Name: a.Name, Counter: a.Counter, Threshold: a.Threshold, Shared: a.Shared}
}

func (s *handlers) alertRoutes() []route {
	return []route{
		op("GET /api/v1/ich/alarme", read, http.StatusOK, "The alerts", s.listAlerts),
		op("POST /api/v1/ich/alarme", write, http.StatusCreated,
			"Add an alert: a notice when a number reaches a threshold from below", s.createAlert),
		op("DELETE /api/v1/ich/alarme/{id}", write, http.StatusNoContent, "Delete an alert", s.deleteAlert),
	}
}

func (s *handlers) listAlerts(c *call, _ none) ([]alertJSON, error) {
	alerts, err := s.Alerts.Of(c.Owner.ID)
	return each(alerts, showAlert), err
}

func (s *handlers) createAlert(c *call, draft alert.Draft) (alertJSON, error) {
	a, err := s.Alerts.Create(c.Owner, draft)
	return showAlert(a), err
}

func (s *handlers) deleteAlert(c *call, _ none) (none, error) {
	return none{}, s.Alerts.Delete(c.Owner.ID, c.id())
}
