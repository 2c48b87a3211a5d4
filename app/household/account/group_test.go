package account_test

import (
	"fmt"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/i18n"
)

func TestAGroupAsPeopleTypeIt(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben")
		made := anna.Do("POST werkbank/gruppen", `{"name":" Haushalt ","mitglieder":["BEN ","anna","ben",""]}`).
			Want(201).Has("name", "Haushalt", "mitglieder", `["anna","ben"]`)
		path := "werkbank/gruppen/" + made.Get("id")
		for _, bad := range []struct {
			body   string
			status int
			cause  string
		}{
			{`{"name":"Ben"}`, 409, "is taken"},
			{`{"name":" "}`, 422, "name: This is required"},
			{`{"name":"zählwerk"}`, 422, "the program itself"},
			{`{"name":"Verein","mitglieder":["carla"]}`, 422, "mitglieder: There is no user named “carla”"},
		} {
			anna.Do("POST werkbank/gruppen", bad.body).Want(bad.status, bad.cause)
			anna.Do("PATCH "+path, bad.body).Want(bad.status, bad.cause)
		}
		anna.Do("POST werkbank/gruppen", `{"name":"Verein","mitglieder":["Haushalt"]}`).Want(422, "not a person")
		anna.Do("GET werkbank/gruppen", "").Has("#", "1", "0.name", "Haushalt")

		ben.Do("PATCH ich/gruppen/"+made.Get("id"), `{}`).Want(422, "mitzaehlen")
		ben.Do("PATCH ich/gruppen/"+made.Get("id"), `{"mitzaehlen":true}`).Has("mitzaehlen", "true")
		anna.Do("PATCH "+path, `{"name":"HAUSHALT"}`).Has("name", "HAUSHALT", "mitglieder.#", "2")
		anna.Do("PATCH "+path, `{"mitglieder":["ben"]}`).Want(200)
		ben.Do("GET ich/gruppen", "").Has("0.mitzaehlen", "true")
		anna.Do("PATCH "+path, `{"mitglieder":[]}`).Has("mitglieder", "[]")
		anna.Do("PATCH "+path, `{"mitglieder":["ben"]}`).Want(200)
		ben.Do("GET ich/gruppen", "").Has("0.mitzaehlen", "false")

		for i := range 19 {
			w.Group(fmt.Sprint("Gruppe ", i))
		}
		anna.Do("POST werkbank/gruppen", `{"name":"Verein"}`).Want(409, "20 groups")
	})
}

func TestNobodySignsInToAGroup(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna := w.Admin("anna")
		accounts, group := w.App.Accounts, w.Group("Haushalt", anna).User
		refused(t, failure(accounts.CheckPassword(phone, "Haushalt", "")), "is wrong")
		for _, err := range []error{
			accounts.ResetPassword("anna", group, password),
			failure(accounts.NewLink("anna", group.ID)),
			failure(accounts.StartSession(group, i18n.German)),
			accounts.SetAdmin("anna", group.ID, true),
			accounts.Delete("anna", group.ID),
			accounts.DeleteGroup("anna", anna.User.ID),
		} {
			refused(t, err, "does not exist")
		}
	})
}

func TestAGroupsKeyIsTheGroupAndEndsWithItsMaker(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, ben, cem := w.Admin("anna"), w.User("ben"), w.User("cem")
		group := w.Group("Haushalt", anna, ben, cem)
		annas, bens, cems := anna.For(group), ben.For(group), cem.For(group)
		annas.Do("GET ich", "").Has("name", "Haushalt")
		annas.Do("GET ich/gruppen", "").Has("#", "0")
		annas.Do("PATCH ich/gruppen/"+group.User.ID.String(), `{"mitzaehlen":true}`).Want(404)
		annas.Do("GET werkbank/gruppen", "").Want(403)
		annas.Do("POST ich/webhooks", `{"url":"http://nodered.lan"}`).Want(422, "not approved")

		ben.Leave(group)
		w.Check(w.App.Accounts.Delete("anna", cem.User.ID))
		bens.Do("GET ich", "").Want(401)
		cems.Do("GET ich", "").Want(401)
		annas.Do("GET ich", "").Want(200)
		group.Do("GET ich", "").Want(200)
		anna.Do("GET werkbank/protokoll", "").Has("0.aktion", "benutzer.geloescht",
			"1.aktion", "schluessel.widerrufen", "2.aktion", "gruppe.verlassen", "2.gegenstand", "Haushalt: cem")
		refused(t, failure(w.App.Accounts.CreateKey("ben", group.User, "", "lesen")), "does not exist")
	})
}

func TestAGroupsNoticeGoesToEveryMember(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		box := w.Mailbox()
		w.Admin("root").WithEmail("en")
		group := w.Group("Haushalt", w.User("anna").WithEmail("en"), w.User("ben").WithEmail("de"))
		group.Do("POST ich/alarme", `{"name":"Viel","zaehler":"neuePost","schwelle":2}`).Want(201)
		group.Push(2)
		w.Sleep(time.Minute)
		told := map[string]int{}
		for _, mail := range box.Want(2) {
			told[mail.To]++
		}
		Equal(t, "mails", fmt.Sprint(told), "map[anna@example.org:1 ben@example.org:1]")
	})
}

func TestDeletingAnAccountLeavesNoTitleInTheFiles(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben")
		before := rowCounts(w)
		group := w.Group("Haushalt", anna, ben)
		ben.For(group)
		for i := range 500 {
			group.Do("POST ich/eintraege", fmt.Sprintf(`{"art":"post","titel":"Steuerbrief %d"}`, i)).Want(201)
		}
		Equal(t, "the group's titles are in the files", w.DataHolds("Steuerbrief"), true)
		anna.Do("DELETE werkbank/gruppen/"+group.User.ID.String(), "").Want(204)
		Equal(t, "they are after its deletion", w.DataHolds("Steuerbrief"), false)
		Equal(t, "a member's letters", anna.Counters().NewMail, 0)
		for _, table := range []string{"users", "memberships", "api_keys", "entries"} {
			Equal(t, table, rowCounts(w)[table], before[table])
		}

		for i := range 1000 {
			ben.Do("POST ich/eintraege", fmt.Sprintf(`{"art":"post","titel":"Arztbrief %d"}`, i)).Want(201)
		}
		w.Check(w.App.Accounts.Delete("anna", ben.User.ID))
		Equal(t, "a deleted user's titles are in the files", w.DataHolds("Arztbrief"), false)
	})
}
