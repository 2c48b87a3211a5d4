package approval

import (
	"context"
	"errors"
	"slices"
	"strconv"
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
	// Each request rings the admins' phones.
	maxWaiting    = 10
	asksPerMinute = 10
	// answerLife is how long an answer is shown to an asker who does not close it.
	answerLife = 7 * 24 * time.Hour

	actionAsked    audit.Action = "freigabe.erbeten"
	actionDeclined audit.Action = "freigabe.abgelehnt"
)

var (
	errTooManyWaiting = fault.New(fault.Conflict, "request.limit", strconv.Itoa(maxWaiting))
	errAskedTooOften  = fault.New(fault.TooOften, "request.too_often")
	errAnswered       = fault.New(fault.Conflict, "request.answered")
)

// State is how a request stands.
type State string

// The states.
const (
	Waiting  State = "waiting"
	Granted  State = "granted"
	Declined State = "declined"
)

// Request is a member's wish for an approval.
type Request struct {
	ID   db.ID
	Need Line
	// OwnerID is the account that needs it: the asker's own, or a group of theirs.
	OwnerID      db.ID
	Owner, Asker string
	State        State
	Since        time.Time
}

func (r *Request) fields() []any {
	return []any{
		&r.ID, &r.Need.Place, db.JSON(&r.Need.Kinds), &r.OwnerID, &r.Owner, &r.Asker, &r.State, db.Time(&r.Since),
	}
}

const requestQuery = `SELECT r.id, place, kinds, user_id, owner.name, asker.name, state, changed_at
	FROM approval_requests r JOIN users owner ON owner.id = user_id JOIN users asker ON asker.id = asked_by
	WHERE list = ? AND `

// Waiting returns the requests that no admin has answered, oldest first.
func (l *List) Waiting(q db.Querier) ([]Request, error) {
	return db.All(q, (*Request).fields, requestQuery+`state = 'waiting' ORDER BY r.id`, l.name)
}

// AskedBy returns a person's requests, answered or not, oldest first.
func (l *List) AskedBy(person db.ID) ([]Request, error) {
	return db.All(l.db, (*Request).fields, requestQuery+`asked_by = ? ORDER BY r.id`, l.name, person)
}

// Asked reports whether a request for an account's need is waiting.
func (l *List) Asked(q db.Querier, owner db.ID, need Line) (bool, error) {
	waiting, err := l.Waiting(q)
	return slices.ContainsFunc(waiting, func(r Request) bool { return r.OwnerID == owner && r.Need.covers(need) }), err
}

// Unanswered counts the requests that raise the admins' "!".
func (l *List) Unanswered(q db.Querier) (notice.Trouble, error) {
	return db.One(q, (*notice.Trouble).Fields,
		`SELECT count(*), min(changed_at) FROM approval_requests WHERE list = ? AND state = 'waiting'`, l.name)
}

// Ask is [List.Require] for someone who would rather wait than be refused. If
// need is not approved, the admins are asked, and [List.OnChange] tells of a yes.
func (l *List) Ask(tx *db.Tx, actor account.Actor, field string, need Line) (approved bool, err error) {
	err = l.Require(tx, actor, field, need)
	if _, missing := errors.AsType[*MissingError](err); !missing {
		return err == nil, err
	}
	asked, err := l.Asked(tx, actor.Owner.ID, need)
	if err != nil || asked {
		return false, err
	}
	return false, l.file(tx, actor, need)
}

func (l *List) file(tx *db.Tx, actor account.Actor, need Line) error {
	asker := actor.Person
	waiting, err := db.Value[int](tx, `SELECT count(*) FROM approval_requests WHERE asked_by = ? AND state = 'waiting'`,
		asker.ID)
	switch {
	case err != nil:
		return err
	case waiting >= maxWaiting:
		return errTooManyWaiting
	case !l.asks.Allow(asker.ID):
		return errAskedTooOften
	}
	err = tx.Exec(`DELETE FROM approval_requests WHERE list = ? AND asked_by = ? AND place = ? AND state != 'waiting'`,
		l.name, asker.ID, need.Place)
	if err != nil {
		return err
	}
	id, err := tx.Insert(`INSERT INTO approval_requests (list, user_id, asked_by, place, kinds, state, changed_at)
		VALUES (?, ?, ?, ?, ?, 'waiting', ?)`,
		l.name, actor.Owner.ID, asker.ID, need.Place, db.JSON(&need.Kinds), tx.Now)
	if err != nil {
		return err
	}
	if err := audit.Record(tx, asker.Name, actionAsked, actor.Owner.Name+": "+need.String()); err != nil {
		return err
	}
	return l.notices.TellAdmins(tx, 0, notice.Notice{Kind: notice.ApprovalAsked, About: id, Letter: mail.Letter{
		Subject:    i18n.M("request.mail.asked", asker.Name),
		Paragraphs: []i18n.Message{i18n.M("request.asks", asker.Name).Then(i18n.M("request.place", need.String()))},
		Path:       l.adminsPage,
	}})
}

// StillWaiting reports whether the request that a notice tells of is unanswered.
func StillWaiting(q db.Querier, brief notice.Brief) (bool, error) {
	return db.Value[bool](q, `SELECT count(*) FROM approval_requests WHERE id = ? AND state = 'waiting'`, brief.About)
}

// OnDecline has fn called in the transaction that declines a request.
func (l *List) OnDecline(fn func(*db.Tx, Request) error) { l.declined = append(l.declined, fn) }

// Answer grants or declines a request.
func (l *List) Answer(admin string, id db.ID, grant bool) error {
	return l.db.Write(func(tx *db.Tx) error {
		request, found, err := db.Find(tx, (*Request).fields, requestQuery+`r.id = ? AND state = 'waiting'`, l.name, id)
		switch {
		case err != nil:
			return err
		case !found:
			return errAnswered
		case !grant:
			return l.decline(tx, admin, request)
		}
		owner, err := account.Get(tx, request.OwnerID)
		if err != nil {
			return err
		}
		return l.approve(tx, admin, owner, request.Need)
	})
}

func (l *List) decline(tx *db.Tx, admin string, request Request) error {
	if err := audit.Record(tx, admin, actionDeclined, request.Owner+": "+request.Need.String()); err != nil {
		return err
	}
	for _, listener := range l.declined {
		if err := listener(tx, request); err != nil {
			return err
		}
	}
	return l.tell(tx, request, Declined, notice.ApprovalDeclined)
}

// settle grants the requests that are covered, whether or not an admin has seen them.
func (l *List) settle(tx *db.Tx) error {
	waiting, err := l.Waiting(tx)
	if err != nil {
		return err
	}
	for _, request := range waiting {
		usable, err := l.For(tx, request.OwnerID)
		if err != nil {
			return err
		}
		if _, covered := usable.Covering(request.Need); !covered {
			continue
		}
		if err := l.tell(tx, request, Granted, notice.ApprovalGranted); err != nil {
			return err
		}
	}
	return nil
}

// tell records the answer to a request, and gives notice of it.
func (l *List) tell(tx *db.Tx, request Request, answer State, kind notice.Kind) error {
	err := tx.Change(`UPDATE approval_requests SET state = ?, changed_at = ? WHERE id = ?`,
		string(answer), tx.Now, request.ID)
	if err != nil {
		return err
	}
	owner, err := account.Get(tx, request.OwnerID)
	if err != nil {
		return err
	}
	outcome := i18n.M("request.state." + string(answer)).Then(i18n.M("request.place", request.Need.String()))
	return l.notices.Tell(tx, owner.ID, notice.Notice{Kind: kind, Letter: mail.Letter{
		Subject:    i18n.M("request.mail." + string(answer)),
		Paragraphs: []i18n.Message{outcome},
		Path:       owner.Home() + l.ownersPage,
	}})
}

// Close takes a person's request away: it withdraws one that waits, and hides an answer.
func Close(database *db.DB, person, id db.ID) error {
	return database.Write(func(tx *db.Tx) error {
		return tx.Change(`DELETE FROM approval_requests WHERE id = ? AND asked_by = ?`, id, person)
	})
}

// Prune drops old answers.
func (l *List) Prune(ctx context.Context, now time.Time) error {
	return l.db.Prune(ctx, `DELETE FROM approval_requests WHERE id IN (SELECT id FROM approval_requests
		WHERE list = ? AND state != 'waiting' AND changed_at < ? LIMIT ?)`, l.name, now.Add(-answerLife))
}
