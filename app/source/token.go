package source

import (
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/app/transport/outbound"
)

// holdFor is how long a form may take from its first step to its last.
const holdFor = time.Hour

func parseToken(raw string) (string, error) {
	token, err := input.Verbatim("token", input.Token(raw), outbound.MaxAddress)
	if err == nil && strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", fault.Field("token", "source.token_garbled")
	}
	return token, err
}

// tokenFor returns the token to use at a place: the one typed now, the one
// held from an earlier step, or the stored one. The last two never go to
// another origin than the one that they were typed for.
func (s *Service) tokenFor(stored Source, place string, draft Draft) (string, error) {
	switch typed := input.Trim(input.Or(draft.Token, "")); {
	case typed != "":
		return parseToken(typed)
	case draft.Ticket != "":
		value, _ := s.held.Load(stored.UserID)
		if h, ok := value.(heldToken); ok && h.ticket == draft.Ticket && h.place == place {
			return h.token, nil
		}
		return "", fault.Field("token", "source.token_expired")
	case stored.ID == 0:
		return "", fault.Field("token", "input.missing")
	case stored.Place != place:
		return "", fault.Field("token", "source.token_again")
	}
	return s.storedToken(stored)
}

func (s *Service) storedToken(source Source) (string, error) {
	token, err := s.Vault.Open(s.DB, source.tokenID)
	if errors.Is(err, vault.ErrLost) {
		return "", fault.Field("token", "source.token_lost")
	}
	return token, err
}

type heldToken struct{ ticket, place, token string }

// Hold keeps a draft's token in memory and returns a ticket for it, so that a
// form of several steps need not put the token into a page. A user has one at
// a time. A draft without a good address and token keeps the ticket that it has.
func (s *Service) Hold(user db.ID, draft Draft) (ticket string) {
	place, _, placeErr := parseServer(input.Or(draft.URL, ""))
	token, tokenErr := parseToken(input.Or(draft.Token, ""))
	if placeErr != nil || tokenErr != nil {
		return draft.Ticket
	}
	h := heldToken{ticket: rand.Text(), place: place, token: token}
	s.held.Store(user, h)
	time.AfterFunc(holdFor, func() { s.held.CompareAndDelete(user, h) })
	return h.ticket
}
