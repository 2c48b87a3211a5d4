package webhook

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/vault"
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

// prepare takes all that an attempt needs from the transaction that claims it. A secret that
// is lost makes the attempt fail. An error of the database fails the claim, and so uses up none.
func (s *Service) prepare(
	tx *db.Tx, w Webhook, language i18n.Language, message receiver.Message, number int,
) (sendFunc, error) {
	delivery, lost := s.delivery(tx, w, language)
	if lost != nil && !isLost(lost) {
		return nil, fmt.Errorf("read the secrets of webhook %s: %w", w.ID, lost)
	}
	delivery.Message, delivery.Number = message, number
	kind, path := w.Kind(), w.Path()
	return func(ctx context.Context) (attempt.Attempt, outbound.Outcome) {
		made := attempt.Attempt{MessageID: message.ID, Kind: string(message.Kind), Number: number, Body: message.Body}
		delivery.At = s.DB.Now()
		outcome := made.Run(ctx, delivery.At, timeLimit, func(ctx context.Context) outbound.Outcome {
			if lost != nil {
				return outbound.Outcome{Cause: fault.Of(lost).Message}
			}
			return kind.Deliver(ctx, delivery)
		})
		made.Blank(path)
		return made, outcome
	}, nil
}

func isLost(err error) bool {
	return errors.Is(err, vault.ErrLost) || errors.Is(err, attempt.ErrPathLost)
}

func (s *Service) delivery(q db.Querier, w Webhook, language i18n.Language) (receiver.Delivery, error) {
	if w.PathLost {
		return receiver.Delivery{}, attempt.ErrPathLost
	}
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
