package webhook

import (
	"context"
	"errors"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/notice"
	"zaehlwerk/app/reminder"
	"zaehlwerk/app/transport/outbound"
	"zaehlwerk/app/webhook/receiver"
)

// ErrQuietHours says that a phone is not to ring yet.
var ErrQuietHours = errors.New("the phone has its quiet hours")

// TellNow is [Service.Carry] for a database that takes no writes. For each of a
// person's phones that hears of trouble, it returns a function that tries once to tell it.
func (s *Service) TellNow(person account.User, brief notice.Brief) (tries []func(context.Context) error, err error) {
	phones, err := loadPhones(s.DB, `user_id = ?`, person.ID)
	for _, p := range phones {
		if !p.Live() || !p.wishes.Notices {
			continue
		}
		tries = append(tries, func(ctx context.Context) error {
			if p.wishes.IsQuiet(s.DB.Now().In(s.Zone(person))) {
				return ErrQuietHours
			}
			return s.tell(ctx, person, p.id, brief)
		})
	}
	return tries, err
}

func (s *Service) tell(ctx context.Context, person account.User, id db.ID, brief notice.Brief) error {
	w, err := s.load(s.DB, id)
	if err != nil {
		return err
	}
	kind, delivery, err := s.delivery(s.DB, w, person)
	if err != nil {
		return err
	}
	delivery.At, delivery.Number = s.DB.Now(), 1
	delivery.Message = receiver.NewMessage(receiver.Notice, delivery.At, counter.Counters{})
	delivery.Message.Speech = reminder.Speech{Notices: []notice.Brief{brief}}
	ctx, cancel := outbound.Within(ctx, timeLimit)
	defer cancel()
	if outcome := kind.Deliver(ctx, delivery); !outcome.OK() {
		return errors.New(outcome.Discreet().In(i18n.English))
	}
	return nil
}
