package event

import (
	"context"
	"net/http"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/transport/attempt"
	"zaehlwerk/app/transport/outbound"
	"zaehlwerk/app/transport/signature"
)

const (
	timeLimit = 10 * time.Second
	userAgent = "PollYou-Webhooks/1.0"
)

// parcel is a delivery with all that its next attempt sends.
type parcel struct {
	seq      db.ID
	id       string
	attempts int // so far
	eventID  string
	kind     Type
	body     []byte
}

func (p *parcel) fields() []any {
	return []any{&p.seq, &p.id, &p.attempts, &p.eventID, &p.kind, &p.body}
}

type sendFunc func(context.Context, parcel) (attempt.Attempt, outbound.Outcome)

// sender takes a webhook's address and secrets from the transaction that claims its deliveries.
func (s *Service) sender(tx *db.Tx, to target) sendFunc {
	secrets, unsendable := s.secrets(tx, to)
	return func(ctx context.Context, p parcel) (attempt.Attempt, outbound.Outcome) {
		made := attempt.Attempt{MessageID: p.eventID, Kind: string(p.kind), Number: p.attempts + 1}
		outcome := made.Run(ctx, s.DB.Now(), timeLimit, func(ctx context.Context) outbound.Outcome {
			if unsendable != nil {
				return outbound.Outcome{Cause: fault.Of(unsendable).Message}
			}
			return s.Client.Do(ctx, outbound.Request{Method: http.MethodPost, URL: to.URL, Header: p.header(made.At, secrets), Body: p.body})
		})
		return made, outcome
	}
}

func (p *parcel) header(at time.Time, secrets []signature.Secret) http.Header {
	header := http.Header{
		"Content-Type":      {"application/json"},
		"User-Agent":        {userAgent},
		"PollYou-Event":     {string(p.kind)},
		"PollYou-Delivery":  {p.id},
		"PollYou-Signature": {signature.PollYou(at, p.body, secrets...)},
	}
	signature.AddStandard(header, p.eventID, at, p.body, secrets...)
	return header
}
