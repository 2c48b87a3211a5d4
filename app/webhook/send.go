package webhook

import (
	"context"
	"errors"
	"fmt"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/field"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/reminder"
	"zaehlwerk/app/transport/attempt"
	"zaehlwerk/app/transport/outbound"
	"zaehlwerk/app/transport/signature"
	"zaehlwerk/app/webhook/receiver"
)

// timeLimit is what all requests of one attempt have together.
const timeLimit = 5 * time.Second

// owner is what a message needs of its account.
type owner struct {
	account.User
	counters   counter.Counters
	staleSince time.Time
}

func (s *Service) loadOwner(q db.Querier, id db.ID) (o owner, err error) {
	o.User, err = account.Get(q, id)
	if err != nil {
		return o, err
	}
	o.counters, err = counter.Read(q, id)
	if err != nil {
		return o, err
	}
	o.staleSince, err = s.StaleSince(q, id)
	return o, err
}

type sendFunc func(context.Context) (attempt.Attempt, outbound.Outcome)

// prepare takes all that an attempt needs from the transaction that claims it. A secret that
// is lost makes the attempt fail. An error of the database fails the claim, and so uses up none.
func (s *Service) prepare(tx *db.Tx, w Webhook, user owner, message receiver.Message, number int) (sendFunc, error) {
	kind, delivery, lost := s.delivery(tx, w, user.User)
	if lost != nil && !errors.Is(lost, vault.ErrLost) && !errors.Is(lost, attempt.ErrPathLost) {
		return nil, fmt.Errorf("read the secrets of webhook %s: %w", w.ID, lost)
	}
	delivery.Message, delivery.Number, delivery.StaleSince = message, number, user.staleSince
	path := w.Path()
	return func(ctx context.Context) (attempt.Attempt, outbound.Outcome) {
		made := attempt.Attempt{
			MessageID: delivery.Message.ID, Kind: string(delivery.Message.Kind), Number: number,
			Body: receiver.Sent(kind, delivery),
		}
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

// delivery also returns the webhook's kind with its credential.
func (s *Service) delivery(q db.Querier, w Webhook, user account.User) (receiver.Kind, receiver.Delivery, error) {
	delivery := receiver.Delivery{
		Target: w.target(ownerOf(user), w.speaks(user)), Client: s.Client, Brokers: s.brokers,
	}
	if w.IsPhone() {
		site := w.site
		delivery.Link = func(path string) string { return s.link(site, user, path) }
	}
	if w.PathLost {
		return w.kind, delivery, attempt.ErrPathLost
	}
	secret, err := s.Vault.Open(q, w.secretID)
	if err != nil {
		return w.kind, delivery, err
	}
	kind, err := s.unsealed(q, w)
	delivery.Secret, delivery.Login = signature.Secret(secret), *kind.Access()
	if err == nil && w.IsDevice() {
		delivery.WithTitles = func(speech reminder.Speech) reminder.Titled { return s.withTitles(user, speech) }
		delivery.PushKey, err = s.pushKey(q)
	}
	return kind, delivery, err
}

// unsealed returns a webhook's kind with its credential. That is a copy, since pages get the webhook's own.
func (s *Service) unsealed(q db.Querier, w Webhook) (receiver.Kind, error) {
	credential, err := s.Vault.Open(q, w.loginID)
	if err != nil || credential == "" {
		return w.kind, err
	}
	kind := field.Copy(w.kind)
	return kind, field.SetCredential(kind, credential)
}

// withTitles runs during an attempt, outside any transaction.
func (s *Service) withTitles(owner account.User, speech reminder.Speech) reminder.Titled {
	titled, err := s.Reminders.WithTitles(owner, speech)
	if err != nil {
		s.Log.Error("could not look up the titles, so a reminder has numbers alone", "error", err)
	}
	return titled
}
