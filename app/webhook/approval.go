package webhook

import (
	"slices"
	"strings"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/approval"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/webhook/receiver"
)

// WhyUnapproved says why nothing is sent to a webhook that is not approved.
func (s State) WhyUnapproved() i18n.Message { return s.Approval.Sentence("webhook.target_gone") }

// TargetsFor returns the approved targets that are meant for a kind of receiver. A line that
// names other kinds would allow the signed POST too, but what listens there is not that receiver.
func (s *Service) TargetsFor(kind receiver.Kind) (places []string, err error) {
	lines, err := s.Targets.Lines()
	traits := kind.Traits()
	for _, line := range lines {
		isMeant := slices.Contains(line.Kinds, traits.Name) || traits.SignedPost && len(line.Kinds) == 0
		if isMeant && strings.HasPrefix(line.Place, "mqtt") == traits.Broker {
			places = append(places, line.Place)
		}
	}
	return places, err
}

// Uses is part of [approval.Things].
func (s *Service) Uses(q db.Querier, condition string, args ...any) ([]approval.Use, error) {
	type row struct {
		approval.Use
		origin, receiver string
		setUpBy          db.ID
	}
	rows, err := db.All(q, func(r *row) []any { return append(r.Fields(), &r.origin, &r.receiver, &r.setUpBy) },
		`SELECT `+approval.Columns+`, origin, receiver, set_up_by FROM webhooks WHERE `+condition, args...)
	if err != nil {
		return nil, err
	}
	uses := make([]approval.Use, len(rows))
	for i, r := range rows {
		kind, err := receiver.Named(r.receiver)
		if err != nil {
			return nil, err
		}
		r.Need = Need(r.origin, kind)
		// A lock holds back only what is new. A webhook that ran before gets its target back with the list.
		if r.State != approval.Approved && r.State != approval.Revoked {
			r.Locked, err = lockStands(q, r.OwnerID, r.setUpBy, r.origin)
			if err != nil {
				return nil, err
			}
		}
		uses[i] = r.Use
	}
	return uses, nil
}

// SetApproval is part of [approval.Things].
func (s *Service) SetApproval(tx *db.Tx, use approval.Use) error {
	w, err := s.load(tx, use.ID)
	switch {
	case err != nil:
		return err
	case use.State == approval.Waiting && w.Switch == Locked: // no answer could start it
		return errLocked
	}
	if err := s.setState(tx, audit.System, w, s.Rules.Decided(w.State, tx.Now, use.State)); err != nil {
		return err
	}
	return tx.Exec(`UPDATE webhooks SET asked_by = ?, approval_at = ? WHERE id = ?`, use.AskedBy, use.Since, use.ID)
}

// repoints reports whether an edit leads a webhook to another address, or has it send other requests there.
func repoints(old, w Webhook) bool {
	return old.ID == 0 || w.Address != old.Address || w.Need().String() != old.Need().String()
}

// approvalAfter returns the approval that an edit leaves a webhook with. If that is
// missing, the edit is refused, unless the admins are to be asked once it is saved.
func (s *Service) approvalAfter(tx *db.Tx, actor account.Actor, old, w Webhook, ask bool) (approval.State, error) {
	sameNeed := old.ID != 0 && w.Need().String() == old.Need().String()
	state := approval.Approved
	var err error
	if sameNeed && old.Approval == approval.Revoked { // an admin who only mends a path does not undo the removal
		state = approval.Revoked
		_, err = s.Targets.Permit(tx, actor, "url", w.Need())
	} else {
		err = s.Targets.Require(tx, actor, "url", w.Need())
	}
	if err == nil && !actor.Person.Admin && (old.Switch != Locked || !old.Approved()) {
		var locked bool
		if locked, err = lockStands(tx, w.UserID, actor.Person.ID, w.Origin); locked {
			err = errLockStands
		}
	}
	switch {
	case !ask || !approval.IsMissing(err):
		return state, err
	case sameNeed && old.Approval == approval.Waiting: // the admins have been asked for just this
		return approval.Waiting, nil
	}
	return approval.Unasked, nil
}
