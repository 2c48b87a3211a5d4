package webhook

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/transport/attempt"
	"zaehlwerk/app/transport/outbound"
	"zaehlwerk/app/transport/signature"
	"zaehlwerk/app/webhook/receiver"
)

// timeLimit is what all requests of one attempt have together.
const timeLimit = 5 * time.Second

// owner is what a message needs of its user.
type owner struct {
	id       db.ID
	language i18n.Language
	counters counter.Counters
}

func loadOwner(q db.Querier, id db.ID) (owner, error) {
	user, err := account.Get(q, id)
	if err != nil {
		return owner{}, err
	}
	counters, err := counter.Read(q, id)
	return owner{id: id, language: user.Speaks(), counters: counters}, err
}

type sendFunc func(context.Context) (attempt.Attempt, outbound.Outcome)

// prepare takes all that an attempt needs from the transaction that claims it.
func (s *Service) prepare(tx *db.Tx, w Webhook, language i18n.Language, message receiver.Message, number int) sendFunc {
	delivery, unsendable := s.delivery(tx, w, language)
	delivery.Message, delivery.Number = message, number
	kind := w.Kind()
	return func(ctx context.Context) (attempt.Attempt, outbound.Outcome) {
		made := attempt.Attempt{MessageID: message.ID, Kind: string(message.Kind), Number: number, Body: message.Body}
		delivery.At = s.DB.Now()
		outcome := made.Run(ctx, delivery.At, timeLimit, func(ctx context.Context) outbound.Outcome {
			if unsendable != nil {
				return outbound.Outcome{Cause: fault.Of(unsendable).Message}
			}
			return kind.Deliver(ctx, delivery)
		})
		return made, outcome
	}
}

func (s *Service) delivery(q db.Querier, w Webhook, language i18n.Language) (receiver.Delivery, error) {
	secret, secretErr := s.Vault.Open(q, w.secretID)
	login, loginErr := s.login(q, w)
	return receiver.Delivery{Target: w.target(language), Client: s.Client, Secret: signature.Secret(secret), Login: login},
		cmp.Or(secretErr, loginErr)
}

func (s *Service) login(q db.Querier, w Webhook) (login receiver.Login, err error) {
	text, err := s.Vault.Open(q, w.loginID)
	if text != "" {
		err = json.Unmarshal([]byte(text), &login)
	}
	return login, err
}
