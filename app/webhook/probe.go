package webhook

import (
	"context"
	"strconv"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/transport/attempt"
	"zaehlwerk/app/transport/dispatch"
	"zaehlwerk/app/transport/outbound"
	"zaehlwerk/app/webhook/receiver"
)

var errTooManyProbes = fault.New(fault.TooOften, "webhook.too_often", strconv.Itoa(attempt.ProbesPerMinute))

// Probe sends the current numbers once, after any attempt in flight, and
// returns how that went.
func (s *Service) Probe(ctx context.Context, actor account.Actor, id db.ID) (attempt.Attempt, error) {
	if _, err := s.probeable(s.DB, actor.Owner.ID, id); err != nil {
		return attempt.Attempt{}, err
	}
	if !s.probes.Allow(actor.Owner.ID) {
		return attempt.Attempt{}, errTooManyProbes
	}
	result := make(chan attempt.Attempt, 1)
	err := s.lane.Do(ctx, func(tx *db.Tx) (dispatch.Attempt, error) {
		send, err := s.claimProbe(tx, actor.Owner.ID, id)
		return func(ctx context.Context) dispatch.Record {
			made, outcome := send(ctx)
			result <- made
			return func(tx *db.Tx) error {
				return queue{s}.finish(tx, id, made, outcome.Discreet(), func(state State) State {
					if outcome.Refusal == outbound.Gone {
						return s.Rules.Refused(state, tx.Now, outbound.Gone)
					}
					if made.OK() && !state.LapseSince.IsZero() { // as a waiting retry does, the refresh moves up
						s.refreshes.plan(id, 0)
					}
					return s.Rules.ProbeFinished(state, tx.Now, made.OK())
				})
			}
		}, err
	})
	if err != nil {
		return attempt.Attempt{}, err
	}
	return <-result, nil
}

func (s *Service) claimProbe(tx *db.Tx, userID, id db.ID) (sendFunc, error) {
	w, err := s.probeable(tx, userID, id)
	if err != nil {
		return nil, err
	}
	if w.Flight != Idle || s.refreshes.flying(id) {
		return nil, dispatch.ErrBusy
	}
	user, err := s.loadOwner(tx, userID)
	if err != nil {
		return nil, err
	}
	message := receiver.NewMessage(receiver.Probe, tx.Now, user.counters)
	send, err := s.prepare(tx, w, user, message, 1)
	if err != nil {
		return nil, err
	}
	return send, saveState(tx, id, s.Rules.ProbeStarted(w.State, user.counters.Numbers))
}

func (s *Service) probeable(q db.Querier, user, id db.ID) (Webhook, error) {
	w, err := s.loadOwn(q, user, id)
	switch {
	case err != nil:
		return w, err
	case w.Switch == Locked:
		return w, fault.New(fault.Conflict, "webhook.locked")
	case !w.Approved():
		return w, &fault.Error{Kind: fault.Conflict, Message: w.WhyUnapproved()}
	}
	return w, nil
}
