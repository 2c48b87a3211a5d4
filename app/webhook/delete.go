package webhook

import (
	"context"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/transport/dispatch"
	"zaehlwerk/app/transport/outbound"
	"zaehlwerk/app/webhook/receiver"
)

const actionDeleted audit.Action = "webhook.geloescht"

// Delete removes one of the user's webhooks with its history.
func (s *Service) Delete(ctx context.Context, actor account.Actor, id db.ID) error {
	if _, err := s.loadOwn(s.DB, actor.Owner.ID, id); err != nil {
		return err
	}
	return s.DeleteAsAdmin(ctx, actor.Person, id)
}

// DeleteAsAdmin removes anyone's webhook with its history.
func (s *Service) DeleteAsAdmin(ctx context.Context, admin account.User, id db.ID) error {
	var clean dispatch.Attempt
	err := s.DB.Write(func(tx *db.Tx) error {
		w, err := s.load(tx, id)
		if err != nil {
			return err
		}
		if err := keepLock(tx, admin, w); err != nil {
			return err
		}
		clean = s.cleaning(tx, w)
		if err := tx.Exec(`DELETE FROM webhooks WHERE id = ?`, id); err != nil {
			return err
		}
		return audit.Record(tx, admin.Name, actionDeleted, w.subject())
	})
	if err == nil && clean != nil {
		_ = s.lane.Do(ctx, func(*db.Tx) (dispatch.Attempt, error) { return clean, nil }) // one try: the webhook is gone either way
	}
	return err
}

// cleaning returns the attempt that clears what a webhook left at its
// receiver, or nil if there is nothing to clear or no right to.
func (s *Service) cleaning(tx *db.Tx, w Webhook) dispatch.Attempt {
	cleaner, leavesTraces := w.Kind().(receiver.Cleaner)
	if !leavesTraces || !w.Approved || w.Switch == Locked {
		return nil
	}
	delivery, err := s.delivery(tx, w, account.User{})
	if err != nil { // its login went with a lost key
		return nil
	}
	return func(ctx context.Context) dispatch.Record {
		ctx, cancel := outbound.Within(ctx, timeLimit)
		defer cancel()
		if outcome := cleaner.Clean(ctx, delivery); !outcome.OK() {
			s.Log.Warn("a deleted webhook's traces could not be cleared", "origin", w.Origin, "cause", outcome.Discreet().In(i18n.English))
		}
		return func(*db.Tx) error { return nil }
	}
}
