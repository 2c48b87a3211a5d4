package paperlesstest

import (
	"slices"
	"time"
)

// Today is the day that the dates of [Household] are laid around.
const Today = "2026-03-10"

// The accounts of [Household] that own something, and their group.
const (
	Admin  = 10
	Anna   = 11
	Ben    = 12
	family = 1
)

// The tags of [Household]. The id 6 is that of a deleted one.
const (
	Inbox     = 1
	ToDo      = 2
	Done      = 3
	BensInbox = 4
	AdminsTag = 5
	Transfer  = 7
)

// The custom fields of [Household].
const (
	Due = iota + 1
	Paid
	Note
	Stage
)

// Account is a user of Paperless.
type Account struct {
	ID                  int
	Name                string
	Superuser, Inactive bool
	Group               int
	Permissions         []string
}

// Token returns the token of the account with that name.
func Token(name string) string { return "0f3a9c" + name + "77e1b2d4" }

// Tag is a tag. One with an owner is visible to them alone.
type Tag struct {
	ID    int
	Name  string
	Inbox bool
	// Matches has Paperless assign it by the text of new documents.
	Matches       bool
	Owner, Parent int
}

// Field is a custom field.
type Field struct {
	ID         int
	Name, Type string
}

// Correspondent is who sent a document. One with an owner is visible to them alone.
type Correspondent struct {
	ID, Owner int
	Name      string
}

// The correspondents of [Household]. The first has no owner, the second is Anna's and the third Ben's.
const (
	Utility   = "Stadtwerke Musterstadt"
	TaxOffice = "Finanzamt Beispiel"
	Doctor    = "Praxis am Markt"
)

// Values are a document's custom fields by id: a text, true, false, or nil for an empty one.
type Values map[int]any

// Title starts the title of every document that was added without one. Its id follows.
const Title = "Befund vom Hausarzt"

// Document is a document. One without an owner is open to all.
type Document struct {
	ID, Owner, Correspondent int
	Title, Text              string
	Tags                     []int
	Values                   Values
	Added, Modified          time.Time
	// SharedWith and SharedGroup may view it, but not change it.
	SharedWith, SharedGroup int
	Trashed                 bool
}

// Household is a made-up archive with a case for each way to miscount.
func Household() Data {
	reader := []string{"view_document", "view_tag", "view_customfield", "view_uisettings"}
	writer := slices.Concat(reader, []string{
		"change_document", "view_correspondent", "add_tag", "add_customfield", "add_workflow", "view_workflow",
	})
	d := Data{
		Accounts: []Account{
			{ID: Admin, Name: "admin", Superuser: true},
			{ID: Anna, Name: "anna", Group: family, Permissions: writer},
			{ID: Ben, Name: "ben", Group: family, Permissions: slices.Clone(reader)},
			{ID: 13, Name: "doconly", Permissions: []string{"view_document"}},
			{ID: 14, Name: "noperm"},
			{ID: 16, Name: "globalstats", Permissions: []string{"view_document", globalStatistics}},
			{ID: 15, Name: "inactive", Inactive: true, Permissions: slices.Clone(reader)},
		},
		Tags: []Tag{
			{ID: Inbox, Name: "Posteingang", Inbox: true},
			{ID: ToDo, Name: "Zu erledigen"},
			{ID: Done, Name: "Erledigt"},
			{ID: BensInbox, Name: "Inbox Ben", Inbox: true, Owner: Ben},
			{ID: AdminsTag, Name: "Admin privat", Owner: Admin},
			{ID: Transfer, Name: "Überweisen", Parent: ToDo},
		},
		Fields: []Field{
			{Due, "Fällig", "date"}, {Paid, "Bezahlt", "boolean"},
			{Note, "Notiz", "string"}, {Stage, "Status", "select"},
		},
		Correspondents: []Correspondent{{1, 0, Utility}, {2, Anna, TaxOffice}, {3, Ben, Doctor}},
	}
	add := func(owner int, values Values, tags ...int) *Document {
		return d.Add(Document{Owner: owner, Values: values, Tags: tags})
	}
	add(Anna, nil, Inbox)
	add(Anna, nil, Inbox)
	add(Anna, Values{Due: "2026-03-13"}, Inbox, ToDo)
	add(Anna, Values{Due: "2026-02-08", Paid: false}, ToDo)
	add(Anna, Values{Due: "2026-03-09"}, ToDo)
	add(Anna, Values{Due: Today, Paid: nil}, ToDo)
	add(Anna, Values{Due: "2026-03-11"}, ToDo)
	add(Anna, Values{Due: "2026-03-17"}, ToDo) // the last upcoming day
	add(Anna, Values{Due: "2026-03-18"}, ToDo)
	add(Anna, Values{Due: "2026-03-05", Paid: true}, ToDo, Done)
	add(Anna, Values{Due: "2026-03-12", Paid: true}, Done)
	add(Anna, Values{Due: nil}, ToDo)
	add(Anna, nil)
	add(Anna, nil, AdminsTag)
	add(Anna, nil, BensInbox) // in an inbox that she cannot see
	add(Anna, nil, ToDo, Transfer)
	add(Ben, nil, Inbox)
	add(Ben, nil, Inbox, BensInbox)
	add(Ben, nil, BensInbox)
	add(Ben, Values{Due: "2026-03-08"}, ToDo)
	add(Ben, Values{Due: "2026-03-16"}, ToDo)
	add(Ben, nil, Inbox).SharedWith = Anna
	add(Ben, Values{Due: "2026-03-14"}, ToDo).SharedGroup = family
	add(Ben, nil)
	add(0, nil, Inbox)
	add(0, Values{Due: "2026-03-07"}, ToDo)
	add(0, nil)
	add(Admin, nil, Inbox)
	add(Anna, Values{Due: "2026-03-06"}, Inbox, ToDo).Trashed = true
	add(Anna, Values{Due: "2026-02-28"})
	for id, correspondent := range map[int]int{3: 1, 4: 2, 5: 1, 22: 3, 23: 3, 26: 1} {
		d.Document(id).Correspondent = correspondent
	}
	return d
}
