package account

import (
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/audit"
)

// Actor is a person at work on an account's data.
type Actor struct {
	// Owner is the account whose data it is. Limits, days and defaults are its own.
	Owner User
	// Person is who acts. The rights are theirs, and the audit log names them.
	// Behind a group's key it is the member who made the key, or else the group.
	// So never read or write data by it.
	Person User
	// OnPages is true if the person acts by hand, and not through a key.
	OnPages bool
	// Key is the API key through which they act, or zero.
	Key db.ID
}

// Hand returns who has seen the deed being done, and so needs no news of it. For a key that is nobody.
func (a Actor) Hand() db.ID {
	if !a.OnPages {
		return 0
	}
	return a.Person.ID
}

// Acting returns the user at work on their own account.
func (u User) Acting() Actor { return Actor{Owner: u, Person: u} }

// ActingFor returns a member at work on their group. For anyone else the group is not found.
func ActingFor(q db.Querier, member User, group db.ID) (Actor, error) {
	owner, err := db.One(q, (*User).fields, `SELECT `+userColumns+` FROM memberships JOIN users ON users.id = group_id
		WHERE group_id = ? AND member_id = ?`, group, member.ID)
	return Actor{Owner: owner, Person: member}, err
}

// Check fails if the person has left the group since the request began. A write
// that leaves something of theirs with the group calls it in its transaction.
func (a Actor) Check(q db.Querier) error {
	if a.Person.ID == a.Owner.ID {
		return nil
	}
	_, err := ActingFor(q, a.Person, a.Owner.ID)
	return err
}

// RecordFor is [audit.Record] for something that an account owns. If that is a group, the line names it.
func RecordFor(tx *db.Tx, ownerID db.ID, actor string, action audit.Action, subject string) error {
	owner, err := Get(tx, ownerID)
	if err != nil {
		return err
	}
	if owner.IsGroup {
		subject = owner.Name + ": " + subject
	}
	return audit.Record(tx, actor, action, subject)
}
