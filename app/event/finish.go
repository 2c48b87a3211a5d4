package event

import (
	"math/rand/v2"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/transport/attempt"
)

// jitter is the share by which a delay varies either way, so that deliveries
// that failed together do not return together.
const jitter = 0.1

// after returns what becomes of a delivery after an attempt, and if it stays pending, for how long.
func (s *Service) after(made attempt.Attempt) (State, time.Duration) {
	if made.OK() {
		return Delivered, 0
	}
	delay, again := s.Ladder.After(made.Number)
	if !again || Type(made.Kind) == Test {
		return Failed, 0
	}
	return Pending, delay
}

// vary adds the jitter. The same history gets the same delays, so that a failed simulation can be replayed.
func vary(delay time.Duration, delivery db.ID, number int) time.Duration {
	dice := rand.New(rand.NewPCG(uint64(delivery), uint64(number))) //nolint:gosec // it need not be secret
	return time.Duration(float64(delay) * (1 + jitter*(2*dice.Float64()-1)))
}

// finish records an attempt. A delivery that was failed in flight, by switching
// its webhook off, stays failed unless it has arrived after all.
func (s *Service) finish(
	tx *db.Tx, to target, o outgoing, made attempt.Attempt, ended time.Time, cause i18n.Message,
) error {
	state, delay := s.after(made)
	delay = vary(delay, o.seq, made.Number)
	var event db.ID
	resent, found, err := db.Find(tx, func(resent *bool) []any { return []any{resent, &event} },
		`UPDATE deliveries SET attempts = ?1, delay = ?2, origin = ?7,
			state = iif(?3 = 'ausstehend', state, ?3), due_at = iif(?3 = 'ausstehend' AND state = ?3, ?4 + ?2, NULL)
		WHERE id = ?5 AND uuid = ?6 RETURNING resent, event_id`,
		made.Number, delay.Microseconds(), string(state), tx.When(ended), o.seq, o.id, to.Origin)
	if err != nil || !found { // it was deleted in flight
		return err
	}
	if resent { // it was failed and resent while it was in flight
		if err := noteArrival(tx, event, to.ID); err != nil {
			return err
		}
	}
	return s.note(tx, to, o, made, cause)
}

// note adds an attempt to a delivery's log and to its webhook's health. A
// failed test brings the webhook no closer to being given up.
func (s *Service) note(tx *db.Tx, to target, o outgoing, made attempt.Attempt, cause i18n.Message) error {
	short, err := s.room.diskIsShort(tx)
	if err == nil && !short { // a backlog's attempts take more room than its events
		err = made.Save(tx, attempt.Delivery, o.seq)
	}
	switch {
	case err != nil:
		return err
	case made.OK():
		return s.succeeded(tx, to, o.id)
	case Type(made.Kind) == Test:
		return nil
	}
	return s.failed(tx, to, o.id, cause)
}
