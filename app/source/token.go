package source

import (
	"errors"
	"strings"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/field"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/transport/outbound"
)

var errTokenDropped = fault.Field("token", "source.token_dropped")

// HasToken reports whether the source's kind takes a token.
func (s Source) HasToken() bool { return len(field.Of(s.Settings).Sealed()) > 0 }

func tokenIn(settings Settings) string {
	_, token := field.Store(settings)
	return token
}

func parseToken(raw string) (string, error) {
	token, err := input.Verbatim("token", input.Token(raw), outbound.MaxAddress)
	if err == nil && strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", fault.Field("token", "source.token_garbled")
	}
	return token, err
}

// takeEnteredToken leaves in the edit's settings the token that was typed now,
// or in an earlier step for the same place, or none.
func (s *Service) takeEnteredToken(e edit) error {
	token := input.Trim(tokenIn(e.source.Settings))
	var err error
	if token != "" {
		token, err = parseToken(token)
	} else if e.Ticket != "" {
		token, err = s.heldTokenFor(e)
	}
	if err != nil {
		return err
	}
	return field.SetCredential(e.source.Settings, token)
}

// takeStoredToken gives an edit without an entered token the stored one. That
// never goes to another origin, and never selects what another person wants.
func (s *Service) takeStoredToken(e edit) error {
	switch {
	case !e.source.HasToken() || tokenIn(e.source.Settings) != "":
		return nil
	case e.before.tokenID == 0 && !e.before.Started():
		return fault.Field("token", "input.missing")
	case e.moves():
		return fault.Field("token", "source.token_again")
	case e.before.tokenID != 0 && e.before.TokenBy != e.actor.Person.ID:
		return fault.Field("token", "source.token_of_another")
	}
	return s.unseal(e.source)
}

// unseal puts a source's stored token into its settings.
func (s *Service) unseal(source Source) error {
	if source.HasToken() && source.tokenID == 0 {
		return errTokenDropped
	}
	token, err := s.Vault.Open(s.DB, source.tokenID)
	if errors.Is(err, vault.ErrLost) {
		return fault.Field("token", "source.token_lost")
	} else if err != nil {
		return err
	}
	return field.SetCredential(source.Settings, token)
}

type heldToken struct{ place, token string }

// Hold keeps a draft's token in memory and returns a ticket for it, so that a
// form of several steps need not put the token into a page. A person has one at
// a time. A draft without a good token keeps the ticket that it has. A token that
// came with a mistyped address is for the first good one that follows.
func (s *Service) Hold(person db.ID, address, rawToken, oldTicket string) (ticket string) {
	place, _, _ := ParseServer(address) // empty if it is mistyped
	token, err := parseToken(rawToken)
	if err != nil {
		old, found := s.held.Redeem(person, oldTicket)
		if !found || old.place != "" {
			return oldTicket
		}
		token = old.token
	}
	return s.held.Issue(person, heldToken{place, token})
}

func (s *Service) heldTokenFor(e edit) (string, error) {
	if h, found := s.held.Redeem(e.actor.Person.ID, e.Ticket); found && h.place == e.source.Place {
		return h.token, nil
	}
	return "", fault.Field("token", "source.token_expired")
}

// MemberLeft drops the tokens that a person entered for a group. Those sources
// keep their numbers and fail, until someone enters another.
func (s *Service) MemberLeft(tx *db.Tx, leaver account.Actor) error {
	sources, err := s.list(tx, `user_id = ? AND token_by = ?`, leaver.Owner.ID, leaver.Person.ID)
	if err != nil {
		return err
	}
	for _, source := range sources {
		if _, err := s.Vault.Replace(tx, source.tokenID, ""); err != nil {
			return err
		}
		err := tx.Exec(`UPDATE sources SET token_id = NULL, token_by = NULL, revision = revision + 1 WHERE id = ?`,
			source.ID)
		if err != nil {
			return err
		}
		if source.heldBack() { // it has no numbers that could go stale
			continue
		}
		if err := s.fail(tx, source, errTokenDropped.Message); err != nil {
			return err
		}
		tx.AfterCommit(func() { s.poll(source, Reading{}, time.Now()) }) // this forgets the titles that it read
	}
	return nil
}

// Ties lists the groups' sources with the members whose tokens they read with.
func (s *Service) Ties(q db.Querier) (account.Ties, error) {
	return db.All(q, (*account.Tie).Fields,
		`SELECT user_id, token_by, ?, name FROM sources WHERE token_by != user_id ORDER BY id`,
		string(account.TiedSource))
}
