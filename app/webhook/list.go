package webhook

import (
	"slices"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/household/notice"
	"zaehlwerk/app/transport/attempt"
	"zaehlwerk/app/transport/signature"
	"zaehlwerk/app/webhook/mqtt"
	"zaehlwerk/app/webhook/receiver"
)

// needsAttention is the condition for the "!". ?1 is the time, and ?2 that less the grace time.
// A new webhook raises none while it is being set up.
const needsAttention = `(` + longUnconfirmed + ` OR
	lapse_since IS NOT NULL AND lapse_since <= ?2 OR trouble_since IS NOT NULL
	AND NOT (switch = 'aktiv' AND setup_until IS NOT NULL AND setup_until > ?1))`

const isLost = `EXISTS (SELECT 1 FROM secrets WHERE id IN (secret_id, login_id, path_id) AND sealed IS NULL)`

// Listing is a webhook as pages and API show it.
type Listing struct {
	Webhook
	Owner string
	// Last is the latest attempt that was no probe, if any. Probe is a probe that came after it.
	Last, Probe *attempt.Attempt
	// Lapse is why the receiver cannot be kept up to date, if LapseSince is set.
	Lapse i18n.Message
	// Refreshed is when the last good refresh since the start went out.
	Refreshed time.Time
	// HeldUntil is when a phone gets the message that its quiet hours, or the limit on news, hold back.
	HeldUntil time.Time
	// SummaryIsOver says that a phone gets its next summary only tomorrow.
	SummaryIsOver bool
	// NextTry is when the next attempt is due, or the next refresh of those that fail. It may be zero.
	NextTry time.Time
	// Connection is how an MQTT webhook stands with its broker.
	Connection mqtt.Status
	// Accepted says that its owner takes unconfirmed numbers as they are.
	Accepted bool
	// Troubled says that it raises the "!".
	Troubled bool
	// Lost says that its secret, login or address went with a lost instance key.
	Lost bool
}

// Newest is the attempt that knows most of the receiver, be it a probe. It is nil if there was none.
func (l Listing) Newest() *attempt.Attempt {
	if l.Probe != nil && l.Probe.At.After(l.Refreshed) {
		return l.Probe
	}
	return l.Last
}

// ProbeFailed reports whether the last word of a webhook that otherwise works is a probe that did not arrive.
func (l Listing) ProbeFailed() bool {
	return l.Condition() == IsWorking && l.Probe != nil && l.Newest() == l.Probe && !l.Probe.OK()
}

// Disturbed reports whether its card shows a fault. Not each of those raises the "!", or not at once.
func (l Listing) Disturbed() bool {
	return l.Troubled || l.ProbeFailed() || l.Live() && (l.Lost || !l.LapseSince.IsZero())
}

// Handover is what to paste on the receiver's side. It holds no secret.
func (l Listing) Handover(language i18n.Language) receiver.Handover {
	return l.HandoverWith("", language)
}

// HandoverWith is Handover for the page that shows the secret, which spares entering that by hand.
func (l Listing) HandoverWith(shown signature.Secret, language i18n.Language) receiver.Handover {
	target := l.target(receiver.Owner{ID: l.UserID.String(), Name: l.Owner}, language)
	target.ShownSecret = shown
	return l.kind.Handover(target)
}

// Get returns one of an account's webhooks.
func (s *Service) Get(owner, id db.ID) (Listing, error) {
	return db.First(s.list(`webhooks.id = ?3 AND user_id = ?4`, id, owner))
}

// GetAsAdmin returns anyone's webhook.
func (s *Service) GetAsAdmin(id db.ID) (Listing, error) {
	return db.First(s.list(`webhooks.id = ?3`, id))
}

// Of returns an account's webhooks, oldest first.
func (s *Service) Of(owner db.ID) ([]Listing, error) {
	return s.list(`user_id = ?3 ORDER BY webhooks.id`, owner)
}

// All returns up to limit webhooks of all accounts, with ids above after.
func (s *Service) All(after db.ID, limit int) ([]Listing, error) {
	return s.list(`webhooks.id > ?3 ORDER BY webhooks.id LIMIT ?4`, int64(after), limit)
}

// Disturbed is All for the webhooks of which [Listing.Disturbed] holds.
func (s *Service) Disturbed(after db.ID, limit int) ([]Listing, error) {
	suspects, err := s.list(`webhooks.id > ?3 AND (coalesce(trouble_since, lapse_since, unconfirmed_since)
		OR EXISTS (SELECT 1 FROM secrets WHERE sealed IS NULL) AND `+isLost+`
		OR (SELECT cause FROM attempts WHERE webhook_id = webhooks.id ORDER BY id DESC LIMIT 1) IS NOT NULL)
		ORDER BY webhooks.id`, int64(after))
	disturbed := slices.DeleteFunc(suspects, func(l Listing) bool { return !l.Disturbed() })
	return disturbed[:min(len(disturbed), limit)], err
}

// list takes a condition whose parameters start at ?3.
func (s *Service) list(condition string, args ...any) ([]Listing, error) {
	fields := func(l *Listing) []any {
		return append(l.fields(), &l.Owner, db.JSON(&l.Lapse), &l.Accepted, &l.Troubled, &l.Lost)
	}
	listings, err := db.All(s.DB, fields,
		`SELECT `+columns+`, users.name, lapse_cause, unconfirmed_accepted, `+needsAttention+`, `+isLost+`
		FROM webhooks JOIN users ON users.id = user_id WHERE `+condition, append(s.attentionTimes(), args...)...)
	if err != nil {
		return nil, err
	}
	for i := range listings {
		if err := s.complete(&listings[i]); err != nil {
			return nil, err
		}
	}
	return listings, nil
}

func (s *Service) attentionTimes() []any {
	now := s.DB.Now()
	return []any{now, now.Add(-s.Grace)}
}

func (s *Service) complete(l *Listing) (err error) {
	if err := s.open(s.DB, &l.Webhook); err != nil {
		return err
	}
	l.Refreshed = s.refreshes.lastSuccess(l.ID)
	if err := s.completePhone(l); err != nil {
		return err
	}
	l.NextTry = l.Due
	if in, planned := s.refreshes.left(l.ID); planned && l.Due.IsZero() && !l.LapseSince.IsZero() {
		l.NextTry = s.DB.Now().Add(in)
	}
	l.Connection = s.brokers.Status(l.ID)
	latest, err := db.All(s.DB, (*attempt.Attempt).Fields, `SELECT `+attempt.Columns+` FROM attempts WHERE id IN (
		(SELECT max(id) FROM attempts WHERE webhook_id = ?1),
		(SELECT id FROM attempts WHERE webhook_id = ?1 AND kind != ?2 ORDER BY id DESC LIMIT 1))`,
		l.ID, string(receiver.Probe))
	for _, made := range latest {
		if made.Kind == string(receiver.Probe) {
			l.Probe = &made
		} else {
			l.Last = &made
		}
	}
	return err
}

// Trouble counts an account's webhooks that raise the "!".
func (s *Service) Trouble(q db.Querier, owner db.ID) (notice.Trouble, error) {
	return db.One(q, (*notice.Trouble).Fields,
		`SELECT count(*), min(coalesce(lapse_since, trouble_since, unconfirmed_since)) FROM webhooks
		WHERE `+needsAttention+` AND (?3 IS NULL OR user_id = ?3)`, append(s.attentionTimes(), owner)...)
}

// Progress says how far an account has come: whether it has a webhook, and
// whether anything has ever arrived at one.
func (s *Service) Progress(owner db.ID) (created, delivered bool, err error) {
	arrived, err := db.All(s.DB, db.Column[bool], `SELECT knowledge != ? OR EXISTS (
		SELECT 1 FROM attempts WHERE webhook_id = webhooks.id AND cause IS NULL) FROM webhooks WHERE user_id = ?`,
		int64(Unknown), owner)
	return len(arrived) > 0, slices.Contains(arrived, true), err
}
