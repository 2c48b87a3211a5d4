package webhook

import (
	"cmp"
	"slices"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/household/notice"
	"zaehlwerk/app/transport/attempt"
	"zaehlwerk/app/webhook/receiver"
)

// needsAttention is the condition for the "!". A webhook that its owner paused raises none.
const needsAttention = `switch != 'aus' AND (switch != 'aktiv' OR failures > 0 OR NOT approved)`

// Listing is a webhook as pages and API show it.
type Listing struct {
	Webhook
	Owner string
	// Last is the latest attempt that was no probe, if any.
	Last *attempt.Attempt
	// Troubled says that it raises the "!".
	Troubled bool
	// Lost says that its secret, login or address went with a lost instance key.
	Lost bool
}

// Get returns one of a user's webhooks.
func (s *Service) Get(user, id db.ID) (Listing, error) {
	return s.one(`webhooks.id = ? AND user_id = ?`, id, user)
}

// GetAsAdmin returns anyone's webhook.
func (s *Service) GetAsAdmin(id db.ID) (Listing, error) { return s.one(`webhooks.id = ?`, id) }

// Of returns a user's webhooks, oldest first.
func (s *Service) Of(user db.ID) ([]Listing, error) {
	return s.list(`user_id = ? ORDER BY webhooks.id`, user)
}

// All returns up to limit webhooks of all users, with ids above after.
func (s *Service) All(after db.ID, limit int) ([]Listing, error) {
	return s.list(`webhooks.id > ? ORDER BY webhooks.id LIMIT ?`, int64(after), limit)
}

// Troubled is All for the webhooks that raise the "!".
func (s *Service) Troubled(after db.ID, limit int) ([]Listing, error) {
	return s.list(needsAttention+` AND webhooks.id > ? ORDER BY webhooks.id LIMIT ?`, int64(after), limit)
}

func (s *Service) one(condition string, args ...any) (Listing, error) {
	listings, err := s.list(condition, args...)
	if err != nil || len(listings) == 0 {
		return Listing{}, cmp.Or[error](err, fault.ErrNotFound)
	}
	return listings[0], nil
}

func (s *Service) list(condition string, args ...any) ([]Listing, error) {
	listings, err := db.All(s.DB, func(l *Listing) []any { return append(l.fields(), &l.Owner, &l.Troubled, &l.Lost) },
		`SELECT `+columns+`, users.name, `+needsAttention+`,
			EXISTS (SELECT 1 FROM secrets WHERE id IN (secret_id, login_id, path_id) AND sealed IS NULL)
		FROM webhooks JOIN users ON users.id = user_id WHERE `+condition, args...)
	if err != nil {
		return nil, err
	}
	for i := range listings {
		if err := s.open(s.DB, &listings[i].Webhook); err != nil {
			return nil, err
		}
		last, found, err := db.Find(s.DB, (*attempt.Attempt).Fields, `SELECT `+attempt.Columns+` FROM attempts
			WHERE webhook_id = ? AND kind = ? ORDER BY id DESC LIMIT 1`, listings[i].ID, string(receiver.Changed))
		if err != nil {
			return nil, err
		}
		if found {
			listings[i].Last = &last
		}
	}
	return listings, nil
}

// Trouble counts an account's webhooks that raise the "!".
func (s *Service) Trouble(q db.Querier, owner db.ID) (notice.Trouble, error) {
	return db.One(q, (*notice.Trouble).Fields,
		`SELECT count(*), NULL FROM webhooks WHERE (?1 IS NULL OR user_id = ?1) AND `+needsAttention, owner)
}

// Progress says how far a user has come: whether they have a webhook, and
// whether anything has ever arrived at one.
func (s *Service) Progress(user db.ID) (created, delivered bool, err error) {
	arrived, err := db.All(s.DB, db.Column[bool], `SELECT knowledge != ? OR EXISTS (
		SELECT 1 FROM attempts WHERE webhook_id = webhooks.id AND cause IS NULL) FROM webhooks WHERE user_id = ?`, int64(Unknown), user)
	return len(arrived) > 0, slices.Contains(arrived, true), err
}
