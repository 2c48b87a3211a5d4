package counter_test

import (
	"fmt"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/counter"
)

const archive = "http://paperless.lan"

func letters(owner *Client, source string, ids ...int64) counter.Report {
	report := counter.Report{UserID: owner.User.ID, Source: source, Address: archive}
	for _, id := range ids {
		report.Items = append(report.Items, counter.Item{ID: id, Mail: true})
	}
	return report
}

// arrivals returns a function that gives what has arrived for an account since it was last called.
func arrivals(c *Client) func() counter.Numbers {
	var sum counter.Numbers
	c.World.App.Counters.OnChange(func(_ *db.Tx, change counter.Change) error {
		if change.UserID == c.User.ID {
			sum = sum.Plus(change.Arrived())
		}
		return nil
	})
	return func() counter.Numbers {
		arrived := sum
		sum = counter.Numbers{}
		return arrived
	}
}

func TestAnUnknownIDArrivesWhateverTheCountDoes(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben")
		group, forAnna, forBen := w.Group("Haushalt", anna), arrivals(anna), arrivals(ben)
		set(w, letters(anna, "101", 1, 2))
		set(w, letters(group, "102", 2))
		Equal(t, "at the first reads", forAnna().NewMail, 0)

		set(w, letters(anna, "101", 2, 3))
		Equal(t, "one filed, one new", forAnna().NewMail, 1)
		Equal(t, "stand", anna.Counters().Stand, 1)
		set(w, letters(group, "102", 2, 3))
		Equal(t, "once the group's source sees it too", forAnna().NewMail, 0)

		edited := letters(anna, "101", 2, 3, 5)
		edited.Numbers.NewMail, edited.Fresh = 1, true
		set(w, edited)
		set(w, letters(anna, "101", 1, 2, 3))
		w.Check(w.App.DB.Write(func(tx *db.Tx) error { return counter.Restored(tx, []string{"101"}) }))
		set(w, letters(anna, "101", 6))
		Equal(t, "past the limit, after an edit and after a restore", forAnna().NewMail, 0)
		set(w, letters(anna, "101", 7))
		Equal(t, "the read after that", forAnna().NewMail, 1)

		anna.Do("PATCH werkbank/gruppen/"+group.User.ID.String(), `{"mitglieder":["anna","ben"]}`).Want(200)
		Equal(t, "ben's number", ben.Counters().NewMail, 2)
		Equal(t, "for joining", forBen().NewMail, 0)
	})
}

func TestStoringTheSameAgainWritesNothing(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		report := letters(w.User("anna"), "101", 1, 2)
		report.Items[0].Due, report.Numbers.ToDo = "2027-01-14", 3
		rowsWritten := func() (rows int) {
			w.Check(w.App.DB.Write(func(tx *db.Tx) error {
				before, err := db.Value[int](tx, `SELECT total_changes()`)
				w.Check(err)
				w.Check(w.App.Counters.Set(tx, report))
				after, err := db.Value[int](tx, `SELECT total_changes()`)
				rows = after - before
				return err
			}))
			return rows
		}
		Equal(t, "two items, report, day, counters and history", rowsWritten(), 6)
		w.Sleep(24 * time.Hour)
		Equal(t, "the same on the next day", rowsWritten(), 0)
	})
}

func TestAFolderThatSeveralPartsSeeCountsOnce(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna := w.Admin("anna")
		group, forAnna := w.Group("Haushalt", anna), arrivals(anna)
		anna.CountIn(group, true)
		count := func(owner *Client, path string, name counter.Name, files int64) {
			report := counter.Report{UserID: owner.User.ID, Source: "10" + owner.User.ID.String()}
			report.Folder = counter.FolderAt(path, 0, name)
			*report.Numbers.At(name) = files
			set(w, report)
		}
		for _, c := range []struct {
			groupsPath string
			name       counter.Name
			files      int64
			want       counter.Numbers
		}{
			{"/srv/scan/", counter.NewMail, 3, counter.Numbers{NewMail: 3}},
			{"/srv/scan/anna", counter.NewMail, 1, counter.Numbers{NewMail: 3}},
			{"/srv", counter.NewMail, 5, counter.Numbers{NewMail: 5}},
			{"/srv/scanner", counter.NewMail, 1, counter.Numbers{NewMail: 4}},
			{"/srv/scan", counter.ToDo, 3, counter.Numbers{NewMail: 3, ToDo: 3}},
		} {
			count(anna, "/srv/scan", counter.NewMail, 3)
			count(group, c.groupsPath, c.name, c.files)
			for _, viewer := range []*Client{anna, group} {
				Equal(t, c.groupsPath, viewer.Counters().Numbers, c.want)
				Equal(t, c.groupsPath+", by its items", sumOf(t, allItems(viewer, "")), c.want)
			}
		}
		count(group, "/srv/scan", counter.NewMail, 3)
		forAnna()
		count(group, "/srv/scan", counter.NewMail, 4)
		count(anna, "/srv/scan", counter.NewMail, 4)
		Equal(t, "arrivals of one file", forAnna().NewMail, 1)
	})
}

func TestAGroupSeesOnlyTheSumsOfItsMembersParts(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben")
		group := w.Group("Haushalt", anna, ben)
		anna.CountIn(group, true)
		deadline(anna, "2027-01-03")
		own := letters(anna, "101", 1, 2)
		own.Items[0].Due = "2027-01-04"
		set(w, own)
		set(w, letters(group, "102", 1))
		ben.Push(9)

		group.Do("GET ich/posten", "").Has("#", "3",
			"0.id", "mitglieder-ueberfaellig", "0.anzahl", "2", "0.quelle", "null", "0.aktionen", "[]",
			"1.id", "q102-1", "1.zaehlt", `["neuePost"]`, "2.id", "mitglieder-neuePost", "2.anzahl", "1",
		).Lacks("Steuer", "2027-01-0", "101")
		for _, other := range []*Client{group, ben} {
			for _, id := range []string{"e1", "q101-2"} {
				other.Do("PATCH ich/posten/"+id, `{"erledigt":true}`).Want(404)
				other.Do("PATCH ich/posten/"+id, `{"erledigt":false}`).Want(404)
			}
		}
		members, err := w.App.Counters.Members(group.User.ID)
		w.Check(err)
		Equal(t, "the members who count", fmt.Sprint(members), "[{anna {2 0 0 2}}]")
	})
}

func TestTheOutlookHasEachDeadlineOnce(t *testing.T) {
	Run(t, func(t *testing.T, w *World) { // on 12 January
		anna := w.User("anna")
		for _, day := range []string{"11", "13", "14", "16", "20", "21"} {
			deadline(anna, "2027-01-"+day)
		}
		anna.Do("PUT ich/zahlen/x", `{"ueberfaellig":2,"anstehend":5}`).Want(200)
		w.Sleep(time.Minute)
		lastSummary := w.Now()
		w.Sleep(24 * time.Hour)
		deadline(anna, "2027-01-17")
		outlook, err := w.App.Counters.Outlook(w.App.DB, anna.User.ID, w.Now(), counter.Since{Summary: lastSummary})
		w.Check(err)
		Equal(t, "outlook", outlook, counter.Outlook{Overdue: 3, Today: 1, Tomorrow: 1, NewlyUpcoming: 2, Undated: 5})
	})
}

func TestAGroupsOutlookHasNoDatesOfItsMembers(t *testing.T) {
	Run(t, func(t *testing.T, w *World) { // on 12 January
		anna := w.Admin("anna")
		group := w.Group("Haushalt", anna)
		anna.CountIn(group, true)
		for _, day := range []string{"11", "12", "13", "16"} {
			deadline(anna, "2027-01-"+day)
		}
		deadline(group, "2027-01-13")
		outlook, err := w.App.Counters.Outlook(w.App.DB, group.User.ID, w.Now(), counter.Since{})
		w.Check(err)
		Equal(t, "outlook", outlook, counter.Outlook{Overdue: 1, Tomorrow: 1, Undated: 3})
	})
}
