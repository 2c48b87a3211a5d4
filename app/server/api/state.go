package api

import (
	"net/http"

	"zaehlwerk/app/household/notice"
)

func (s *handlers) stateRoutes() []route {
	return []route{
		op("GET /api/v1/ich/zustand", counters, http.StatusOK,
			"Whether the numbers are fresh and arrive; 503 if a source or webhook needs attention", s.ownState).
			or(http.StatusServiceUnavailable).fromAnyOrigin(),
		op("GET /api/v1/werkbank/zustand", monitor, http.StatusOK,
			"The same over all accounts, with event webhooks, backups and mail", s.instanceState).
			or(http.StatusServiceUnavailable).evenInMaintenance(),
	}
}

func (s *handlers) ownState(c *call, _ none) (notice.State, error) {
	report, err := s.Notices.Attention(s.DB, c.Owner.ID)
	state := report.State()
	c.unavailableUnless(state.OK)
	return state, err
}

func (s *handlers) instanceState(c *call, _ none) (notice.InstanceState, error) {
	report, err := s.Notices.Attention(s.DB, notice.Everyone)
	state := report.InstanceState()
	c.unavailableUnless(state.OK)
	return state, err
}

// unavailableUnless lets a monitor that looks only at the status see trouble.
func (c *call) unavailableUnless(ok bool) {
	if !ok {
		c.status = http.StatusServiceUnavailable
		c.w.Header().Set("Retry-After", "60")
	}
}
