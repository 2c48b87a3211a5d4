package account

import (
	"slices"
	"strconv"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/household/audit"
)

const (
	maxGroups = 20

	actionGroupCreated audit.Action = "gruppe.angelegt"
	actionGroupRenamed audit.Action = "gruppe.umbenannt"
	actionGroupDeleted audit.Action = "gruppe.geloescht"
)

// Group is an account that nobody signs in to, with the members who act for it.
type Group struct {
	User
	Members []Member
}

// MemberNames returns the members' names. Without any it is empty, not nil.
func (g Group) MemberNames() []string {
	names := make([]string, len(g.Members))
	for i, member := range g.Members {
		names[i] = member.Name
	}
	return names
}

// Member returns the member with an id.
func (g Group) Member(id db.ID) (Member, bool) {
	at := slices.IndexFunc(g.Members, func(m Member) bool { return m.ID == id })
	if at < 0 {
		return Member{}, false
	}
	return g.Members[at], true
}

// GroupDraft is a new or changed group. What is nil stays as it is.
type GroupDraft struct {
	Name    *string   `json:"name,omitempty"`
	Members *[]string `json:"mitglieder,omitempty" jsonschema:"the names of all members"`
}

// GetGroup returns a group by id.
func GetGroup(q db.Querier, id db.ID) (Group, error) {
	account, err := db.One(q, (*User).fields, `SELECT `+userColumns+` FROM users WHERE id = ? AND is_group`, id)
	if err != nil {
		return Group{}, err
	}
	members, err := Members(q, id)
	return Group{User: account, Members: members}, err
}

// GroupNamed finds a group by name, whatever its letter case.
func (s *Service) GroupNamed(name string) (User, error) {
	group, err := byName(s.db, name)
	if fault.Is(err, fault.NotFound) || err == nil && !group.IsGroup {
		return User{}, fault.New(fault.NotFound, "group.unknown", input.Excerpt(name))
	}
	return group, err
}

// Groups returns all groups by name.
func (s *Service) Groups() ([]Group, error) {
	accounts, err := db.All(s.db, (*User).fields,
		`SELECT `+userColumns+` FROM users WHERE is_group ORDER BY folded_name`)
	if err != nil {
		return nil, err
	}
	return withMembers(s.db, accounts)
}

// GroupsOf returns a person's groups by name.
func (s *Service) GroupsOf(member db.ID) ([]Group, error) {
	accounts, err := GroupsOf(s.db, member)
	if err != nil {
		return nil, err
	}
	return withMembers(s.db, accounts)
}

func withMembers(q db.Querier, accounts []User) ([]Group, error) {
	groups := make([]Group, len(accounts))
	for i, account := range accounts {
		members, err := Members(q, account.ID)
		if err != nil {
			return nil, err
		}
		groups[i] = Group{User: account, Members: members}
	}
	return groups, nil
}

// CreateGroup adds a group. Its days and its language are those of its members.
func (s *Service) CreateGroup(actor string, draft GroupDraft) (Group, error) {
	return db.WriteAndReturn(s.db, func(tx *db.Tx) (Group, error) {
		count, err := db.Value[int](tx, `SELECT count(*) FROM users WHERE is_group`)
		if err != nil {
			return Group{}, err
		}
		if count >= maxGroups {
			return Group{}, fault.New(fault.Conflict, "group.limit", strconv.Itoa(maxGroups))
		}
		name, err := freeName(tx, input.Or(draft.Name, ""), 0)
		if err != nil {
			return Group{}, err
		}
		members, err := peopleNamed(tx, input.Or(draft.Members, nil))
		if err != nil {
			return Group{}, err
		}
		model := firstWithZone(members)
		id, err := tx.Insert(`INSERT INTO users
			(name, folded_name, email, admin, password_hash, zone, language, seen_language, created_at, is_group)
			VALUES (?, ?, '', 0, '', ?, '', ?, ?, 1)`,
			name, input.Fold(name), model.ZoneName, string(model.Speaks()), tx.Now)
		if err != nil {
			return Group{}, err
		}
		if err := audit.Record(tx, actor, actionGroupCreated, name); err != nil {
			return Group{}, err
		}
		return s.setMembers(tx, actor, id, members)
	})
}

// firstWithZone returns the first person who has a time zone, and so has signed in.
func firstWithZone(people []User) User {
	for _, person := range people {
		if person.ZoneName != "" {
			return person
		}
	}
	return User{}
}

// UpdateGroup renames a group or replaces its members.
func (s *Service) UpdateGroup(actor string, id db.ID, draft GroupDraft) (Group, error) {
	return db.WriteAndReturn(s.db, func(tx *db.Tx) (Group, error) {
		group, err := GetGroup(tx, id)
		if err != nil {
			return Group{}, err
		}
		if err := rename(tx, actor, group.User, input.Or(draft.Name, group.Name)); err != nil {
			return Group{}, err
		}
		if draft.Members == nil {
			return GetGroup(tx, id)
		}
		members, err := peopleNamed(tx, *draft.Members)
		if err != nil {
			return Group{}, err
		}
		return s.setMembers(tx, actor, id, members)
	})
}

func rename(tx *db.Tx, actor string, group User, rawName string) error {
	name, err := freeName(tx, rawName, group.ID)
	if err != nil || name == group.Name {
		return err
	}
	err = tx.Change(`UPDATE users SET name = ?, folded_name = ? WHERE id = ?`, name, input.Fold(name), group.ID)
	if err != nil {
		return err
	}
	return audit.Record(tx, actor, actionGroupRenamed, group.Name+" → "+name)
}

// DeleteGroup removes a group and everything of its own.
func (s *Service) DeleteGroup(actor string, id db.ID) error {
	return s.db.Write(func(tx *db.Tx) error {
		group, err := s.setMembers(tx, actor, id, nil)
		if err != nil {
			return err
		}
		return s.remove(tx, actor, actionGroupDeleted, group.User)
	})
}

// peopleNamed finds each person once, and skips empty names.
func peopleNamed(q db.Querier, names []string) ([]User, error) {
	var people []User
	for _, name := range names {
		if input.Trim(name) == "" {
			continue
		}
		person, err := personNamed(q, name)
		if fault.Is(err, fault.NotFound) {
			return nil, fault.At("mitglieder", fault.Of(err).Message)
		}
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(people, func(u User) bool { return u.ID == person.ID }) {
			people = append(people, person)
		}
	}
	return people, nil
}
