package source

import (
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/account"
)

// StaleParts says whose sources make an account's numbers stale, and since when: its own, a group's or a member's.
func (s *Service) StaleParts(q db.Querier, owner db.ID) (map[db.ID]time.Time, error) {
	parts, err := account.Parts(q, owner)
	if err != nil {
		return nil, err
	}
	byPart := map[db.ID]time.Time{}
	for _, part := range parts {
		stale, err := s.staleIn(q, part)
		if err != nil {
			return nil, err
		}
		for _, since := range stale {
			byPart[part] = calendar.Sooner(byPart[part], since)
		}
	}
	return byPart, nil
}
