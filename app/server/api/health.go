package api

import (
	"net/http"
	"time"

	"zaehlwerk/app/base/db"
)

// Health is the reply of /api/gesundheit.
type Health struct {
	OK    bool    `json:"ok"`
	State string  `json:"zustand" jsonschema:"laeuft; or, with status 503, wartung, speicher_voll, speicher_fehler, datenbank_gesperrt, datenbank_beschaedigt or zustellung_steht"`
	Since *string `json:"seit,omitempty"`
}

// InMaintenance is the Health's state in maintenance mode.
const InMaintenance = "wartung"

var troubleStates = map[db.Cause]string{
	db.DiskFull: "speicher_voll", db.DiskBroken: "speicher_fehler",
	db.Locked: "datenbank_gesperrt", db.Damaged: "datenbank_beschaedigt",
}

func (s *handlers) healthRoutes() []route {
	return []route{
		op("GET /api/gesundheit", anyone, http.StatusOK, "Whether the server works", s.health).
			or(http.StatusServiceUnavailable).evenInMaintenance(),
	}
}

func (s *handlers) health(c *call, _ none) (Health, error) {
	unwell := func(state string, since time.Time) (Health, error) {
		c.unavailableUnless(false)
		return Health{State: state, Since: stamp(since)}, nil
	}
	if trouble := s.DB.Trouble(); trouble != nil {
		return unwell(troubleStates[trouble.Cause], trouble.Since)
	}
	if since := s.stalled(); !since.IsZero() {
		return unwell("zustellung_steht", since)
	}
	since, err := s.Maintenance.Since()
	if !since.IsZero() {
		return unwell(InMaintenance, since)
	}
	return Health{OK: true, State: "laeuft"}, err
}
