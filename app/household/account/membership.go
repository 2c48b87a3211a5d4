package account

import (
	"slices"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/household/audit"
)

const (
	actionJoined      audit.Action = "gruppe.beigetreten"
	actionLeft        audit.Action = "gruppe.verlassen"
	actionCounting    audit.Action = "gruppe.zaehlt_mit"
	actionNotCounting audit.Action = "gruppe.zaehlt_nicht_mit"
)

// Member is a person in a group.
type Member struct {
	User
	// Counts is true if the member has added their own part to the group's numbers.
	Counts bool
}

// Members returns a group's members by name. A person has none.
func Members(q db.Querier, group db.ID) ([]Member, error) {
	return db.All(q, func(m *Member) []any { return append(m.fields(), &m.Counts) },
		`SELECT `+userColumns+`, counts FROM memberships JOIN users ON users.id = member_id
		WHERE group_id = ? ORDER BY folded_name`, group)
}

// GroupsOf returns a person's groups by name. A group has none.
func GroupsOf(q db.Querier, member db.ID) ([]User, error) {
	return db.All(q, (*User).fields, `SELECT `+userColumns+` FROM memberships JOIN users ON users.id = group_id
		WHERE member_id = ? ORDER BY folded_name`, member)
}

// Parts returns the accounts whose own lists and sources make up an account's
// numbers: itself first, then a person's groups, or a group's members who count.
func Parts(q db.Querier, id db.ID) ([]db.ID, error) {
	others, err := db.All(q, db.Column[db.ID], `SELECT group_id FROM memberships WHERE member_id = ?1
		UNION SELECT member_id FROM memberships WHERE group_id = ?1 AND counts ORDER BY 1`, id)
	return append([]db.ID{id}, others...), err
}

// CountedBy is the reverse of [Parts]. It returns the accounts in whose numbers a
// part is: itself first, then a group's members, or the groups in which a person counts.
func CountedBy(q db.Querier, part db.ID) ([]db.ID, error) {
	others, err := db.All(q, db.Column[db.ID], `SELECT member_id FROM memberships WHERE group_id = ?1
		UNION SELECT group_id FROM memberships WHERE member_id = ?1 AND counts ORDER BY 1`, part)
	return append([]db.ID{part}, others...), err
}

// People returns who hears of an account: a group's members, or the person themself.
func People(q db.Querier, id db.ID) ([]User, error) {
	return db.All(q, (*User).fields, `SELECT `+userColumns+` FROM users WHERE id = ?1 AND NOT is_group
		OR id IN (SELECT member_id FROM memberships WHERE group_id = ?1) ORDER BY folded_name`, id)
}

// Undecided returns the groups for which a person has not yet said whether their numbers count.
func Undecided(q db.Querier, member db.ID) ([]User, error) {
	return db.All(q, (*User).fields, `SELECT `+userColumns+` FROM memberships JOIN users ON users.id = group_id
		WHERE member_id = ? AND NOT answered ORDER BY folded_name`, member)
}

// SetCounting adds a member's part to their group's numbers, or takes it out. Either way they are not asked again.
func (s *Service) SetCounting(member User, groupID db.ID, counts bool) (Group, error) {
	return db.WriteAndReturn(s.db, func(tx *db.Tx) (Group, error) {
		actor, err := ActingFor(tx, member, groupID)
		if err != nil {
			return Group{}, err
		}
		err = tx.Exec(`UPDATE memberships SET answered = true WHERE group_id = ? AND member_id = ? AND NOT answered`,
			groupID, member.ID)
		if err != nil {
			return Group{}, err
		}
		changed, err := tx.Count(`UPDATE memberships SET counts = ?1 WHERE group_id = ?2 AND member_id = ?3
			AND counts != ?1`, counts, groupID, member.ID)
		if err != nil {
			return Group{}, err
		}
		if changed == 0 {
			return GetGroup(tx, groupID)
		}
		action := actionNotCounting
		if counts {
			action = actionCounting
		}
		if err := audit.Record(tx, member.Name, action, actor.Owner.Name); err != nil {
			return Group{}, err
		}
		if err := s.partsChanged.call(tx, actor.Owner); err != nil {
			return Group{}, err
		}
		return GetGroup(tx, groupID)
	})
}

// Join makes a person a member of a group, unless they are one.
func (s *Service) Join(actor string, groupID, personID db.ID) error {
	return s.changeMember(actor, groupID, personID, s.join)
}

// Leave takes a member out of a group, and ends what they have left with it.
func (s *Service) Leave(actor string, groupID, personID db.ID) error {
	return s.changeMember(actor, groupID, personID, s.leave)
}

func (s *Service) changeMember(
	actor string, groupID, personID db.ID, change func(tx *db.Tx, actor string, group, person User) error,
) error {
	return s.db.Write(func(tx *db.Tx) error {
		group, err := GetGroup(tx, groupID)
		if err != nil {
			return err
		}
		person, err := getPerson(tx, personID)
		if err != nil {
			return err
		}
		return change(tx, actor, group.User, person)
	})
}

// setMembers lets those leave who are not wanted, and the missing ones join.
func (s *Service) setMembers(tx *db.Tx, actor string, id db.ID, wanted []User) (Group, error) {
	group, err := GetGroup(tx, id)
	if err != nil {
		return Group{}, err
	}
	leavers := slices.DeleteFunc(group.Members, func(member Member) bool {
		return slices.ContainsFunc(wanted, func(u User) bool { return u.ID == member.ID })
	})
	// All are out before anything ends, so that only those who stay are told of it.
	for _, member := range leavers {
		if err := endMembership(tx, actor, group.User, member.User); err != nil {
			return Group{}, err
		}
	}
	for _, member := range leavers {
		if err := s.cutTies(tx, actor, Actor{Owner: group.User, Person: member.User}); err != nil {
			return Group{}, err
		}
	}
	for _, person := range wanted {
		if err := s.join(tx, actor, group.User, person); err != nil {
			return Group{}, err
		}
	}
	return GetGroup(tx, id)
}

// join does nothing for someone who is a member already.
func (s *Service) join(tx *db.Tx, actor string, group, person User) error {
	added, err := tx.Count(`INSERT INTO memberships (group_id, member_id) VALUES (?, ?) ON CONFLICT DO NOTHING`,
		group.ID, person.ID)
	if err != nil || added == 0 {
		return err
	}
	if err := audit.Record(tx, actor, actionJoined, group.Name+": "+person.Name); err != nil {
		return err
	}
	return s.partsChanged.call(tx, person)
}

func (s *Service) leave(tx *db.Tx, actor string, group, member User) error {
	if err := endMembership(tx, actor, group, member); err != nil {
		return err
	}
	return s.cutTies(tx, actor, Actor{Owner: group, Person: member})
}

func endMembership(tx *db.Tx, actor string, group, member User) error {
	removed, err := tx.Count(`DELETE FROM memberships WHERE group_id = ? AND member_id = ?`, group.ID, member.ID)
	if err != nil {
		return err
	}
	if removed == 0 {
		return fault.New(fault.Conflict, "group.no_member", member.Name, group.Name)
	}
	return audit.Record(tx, actor, actionLeft, group.Name+": "+member.Name)
}

// cutTies ends what a former member has left with a group, and has both counted anew.
func (s *Service) cutTies(tx *db.Tx, actor string, leaver Actor) error {
	ties, err := s.Ties(tx)
	if err != nil {
		return err
	}
	if err := endKeysMadeBy(tx, actor, leaver); err != nil {
		return err
	}
	if err := s.left.call(tx, leaver); err != nil {
		return err
	}
	if cut := ties.Of(leaver.Owner.ID, leaver.Person.ID); len(cut) > 0 && s.tiesCut != nil {
		if err := s.tiesCut(tx, leaver, cut); err != nil {
			return err
		}
	}
	if err := s.partsChanged.call(tx, leaver.Person); err != nil {
		return err
	}
	return s.partsChanged.call(tx, leaver.Owner)
}
