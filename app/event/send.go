package event

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/app/transport/attempt"
	"zaehlwerk/app/transport/outbound"
	"zaehlwerk/app/transport/signature"
)

const (
	timeLimit = 10 * time.Second
	userAgent = "PollYou-Webhooks/1.0"
)

// outgoing is a delivery with all that its next attempt sends.
type outgoing struct {
	seq      db.ID
	id       string
	attempts int // so far
	eventID  string
	kind     Type
	body     []byte
}

func (o *outgoing) fields() []any {
	return []any{&o.seq, &o.id, &o.attempts, &o.eventID, &o.kind, &o.body}
}

type sendFunc func(context.Context, outgoing) (attempt.Attempt, outbound.Outcome)

// sender takes a webhook's address and secrets from the transaction that claims its deliveries. One
// that is lost makes the attempts fail. An error of the database fails the claim, and so uses up none.
func (s *Service) sender(tx *db.Tx, to target) (sendFunc, error) {
	if err := s.open(tx, &to); err != nil {
		return nil, fmt.Errorf("read the address of event webhook %s: %w", to.ID, err)
	}
	secrets, lost := s.secrets(tx, to)
	if lost != nil && !errors.Is(lost, vault.ErrLost) {
		return nil, fmt.Errorf("read the secrets of event webhook %s: %w", to.ID, lost)
	}
	if to.PathLost {
		lost = attempt.ErrPathLost
	}
	return func(ctx context.Context, o outgoing) (attempt.Attempt, outbound.Outcome) {
		made := attempt.Attempt{MessageID: o.eventID, Kind: string(o.kind), Number: o.attempts + 1}
		outcome := made.Run(ctx, s.DB.Now(), timeLimit, func(ctx context.Context) outbound.Outcome {
			if lost != nil {
				return outbound.Outcome{Cause: fault.Of(lost).Message}
			}
			header := o.header(made.At, secrets)
			return s.Client.Do(ctx, outbound.Request{
				Method: http.MethodPost, URL: to.URL, Header: header, Body: o.body,
			})
		})
		made.Blank(to.Path())
		return made, outcome
	}, nil
}

func (o *outgoing) header(at time.Time, secrets []signature.Secret) http.Header {
	header := http.Header{
		"Content-Type":      {"application/json"},
		"User-Agent":        {userAgent},
		"PollYou-Event":     {string(o.kind)},
		"PollYou-Delivery":  {o.id},
		"PollYou-Signature": {signature.PollYou(at, o.body, secrets...)},
	}
	signature.AddStandard(header, o.eventID, at, o.body, secrets...)
	return header
}
