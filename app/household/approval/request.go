package approval

import (
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/household/notice"
	"zaehlwerk/app/transport/mail"
)

const (
	// asksPerMinute is low, since each request rings the admins' phones.
	asksPerMinute = 10
	// answerLife is how long an answer is shown to an asker who does not close it.
	answerLife = 7 * 24 * time.Hour

	actionAsked     audit.Action = "freigabe.erbeten"
	actionDeclined  audit.Action = "freigabe.abgelehnt"
	actionException audit.Action = "freigabe.trotz_sperre"

	// isWaiting names approval_at, by which the few rows with a request are indexed.
	isWaiting = `approval_at IS NOT NULL AND approval = 'waiting'`
)

var (
	errAskedTooOften = fault.New(fault.TooOften, "request.too_often")
	errAnswered      = fault.New(fault.Conflict, "request.answered")
)

// Waiting returns what waits for an admin's answer.
func (l *List) Waiting(q db.Querier) ([]Use, error) { return l.things.Uses(q, isWaiting) }

// AskedBy returns what a person waits for, and the recent answers that they have not closed.
func (l *List) AskedBy(person db.ID) ([]Use, error) {
	return l.things.Uses(l.db, `approval_at IS NOT NULL AND asked_by = ? AND (approval = 'waiting' OR approval_at > ?)`,
		person, l.db.Now().Add(-answerLife))
}

// Unanswered counts the requests that raise the admins' "!".
func (l *List) Unanswered(q db.Querier) (notice.Trouble, error) {
	waiting, err := l.Waiting(q)
	return notice.Trouble{Count: len(waiting)}, err
}

// Ask asks the admins to approve one of an account's things. If an admin asks, that approves it.
func (l *List) Ask(actor account.Actor, id db.ID) error {
	return l.db.Write(func(tx *db.Tx) error { return l.AskWhileSaving(tx, actor, id) })
}

// AskWhileSaving is Ask in the transaction that saves the thing.
func (l *List) AskWhileSaving(tx *db.Tx, actor account.Actor, id db.ID) error {
	use, err := l.own(tx, actor, id)
	asker := actor.Person
	switch {
	case err != nil || use.State == Approved:
		return err
	case asker.Admin:
		return l.grant(tx, asker.Name, use)
	case use.State == Waiting:
		return nil
	case !l.asks.Allow(asker.ID):
		return errAskedTooOften
	}
	use.State, use.AskedBy, use.Since = Waiting, asker.ID, tx.Now
	if err := l.things.SetApproval(tx, use); err != nil {
		return err
	}
	if err := record(tx, asker.Name, actionAsked, use); err != nil {
		return err
	}
	return l.notices.TellAdmins(tx, 0, notice.Notice{Kind: notice.ApprovalAsked, Letter: mail.Letter{
		Subject:    i18n.M("request.mail.asked", asker.Name),
		Paragraphs: []i18n.Message{i18n.M("request.asks", asker.Name).Then(i18n.M("request.place", use.Need.String()))},
		Path:       l.AdminsPage,
	}})
}

func (l *List) own(tx *db.Tx, actor account.Actor, id db.ID) (Use, error) {
	if err := actor.Check(tx); err != nil {
		return Use{}, err
	}
	return db.First(l.things.Uses(tx, `id = ? AND user_id = ?`, id, actor.Owner.ID))
}

// Withdraw ends the request of one of an account's things. The thing itself stays.
func (l *List) Withdraw(actor account.Actor, id db.ID) error {
	return l.db.Write(func(tx *db.Tx) error {
		use, err := l.own(tx, actor, id)
		switch {
		case err != nil:
			return err
		case use.State != Waiting:
			return errAnswered
		}
		return l.forget(tx, use)
	})
}

// CloseAnswer takes an answer off its asker's overview.
func (l *List) CloseAnswer(actor account.Actor, id db.ID) error {
	return l.db.Write(func(tx *db.Tx) error {
		use, err := l.own(tx, actor, id)
		if err != nil || use.State == Waiting {
			return err
		}
		return l.forget(tx, use)
	})
}

// MemberLeft ends the requests that someone made for a group.
func (l *List) MemberLeft(tx *db.Tx, leaver account.Actor) error {
	uses, err := l.things.Uses(tx, `user_id = ? AND asked_by = ?`, leaver.Owner.ID, leaver.Person.ID)
	if err != nil {
		return err
	}
	for _, use := range uses {
		if err := l.forget(tx, use); err != nil {
			return err
		}
	}
	return nil
}

// forget ends a request, answered or not.
func (l *List) forget(tx *db.Tx, use Use) error {
	use.Since = time.Time{}
	if use.State == Waiting {
		use.State = Unasked
	}
	return l.things.SetApproval(tx, use)
}

// Answer grants or declines what waits. seen is the line that the admin was shown:
// if the thing has been edited since, the answer was meant for another place.
func (l *List) Answer(admin string, id db.ID, seen string, grant bool) error {
	return l.db.Write(func(tx *db.Tx) error {
		waiting, err := l.things.Uses(tx, isWaiting+` AND id = ?`, id)
		switch {
		case err != nil:
			return err
		case len(waiting) == 0 || waiting[0].Need.String() != seen:
			return errAnswered
		case grant:
			return l.grant(tx, admin, waiting[0])
		}
		if err := record(tx, admin, actionDeclined, waiting[0]); err != nil {
			return err
		}
		return l.decide(tx, waiting[0], Declined)
	})
}

// grant approves one thing, even against a lock, and adds what it needs to the list.
func (l *List) grant(tx *db.Tx, admin string, use Use) error {
	if use.Locked {
		if err := record(tx, admin, actionException, use); err != nil {
			return err
		}
	}
	if err := l.decide(tx, use, Approved); err != nil {
		return err
	}
	usable, err := l.For(tx, use.OwnerID)
	if _, covered := usable.Covering(use.Need); err != nil || covered {
		return err
	}
	owner, err := account.Get(tx, use.OwnerID)
	if err != nil {
		return err
	}
	return l.approve(tx, admin, owner, use.Need)
}

// decide gives a thing another state. If it was waiting, that is the answer, and its owner is told.
// The state comes first, so that a phone which was itself waiting hears of it.
func (l *List) decide(tx *db.Tx, use Use, to State) error {
	answers := use.State == Waiting
	use.State, use.Since = to, time.Time{}
	if answers {
		use.Since = tx.Now
	}
	if err := l.things.SetApproval(tx, use); err != nil || !answers {
		return err
	}
	owner, err := account.Get(tx, use.OwnerID)
	if err != nil {
		return err
	}
	kind := notice.ApprovalGranted
	if to == Declined {
		kind = notice.ApprovalDeclined
	}
	return l.notices.Tell(tx, owner.ID, notice.Notice{Kind: kind, Letter: mail.Letter{
		Subject:    i18n.M("request.mail." + string(to)),
		Paragraphs: []i18n.Message{use.News().Then(i18n.M("request.place", use.Need.Place))},
		Path:       owner.Home() + l.OwnersPage,
	}})
}

// News tells the asker how a request stands. The place follows it.
func (u Use) News() i18n.Message { return i18n.M("request.news."+string(u.State), u.Name) }

func record(tx *db.Tx, actor string, action audit.Action, use Use) error {
	owner, err := account.Get(tx, use.OwnerID)
	if err != nil {
		return err
	}
	return audit.Record(tx, actor, action, owner.Name+": "+use.Need.String())
}
