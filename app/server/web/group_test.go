package web_test

import (
	"io"
	"net/http"
	"regexp"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/config"
)

const usersPage = "/werkbank/benutzer"

var shownKey = regexp.MustCompile(`dms_[A-Z2-7]{26}`)

func TestSomeoneWhoLivesAloneSeesNothingOfGroups(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna := w.Admin("anna").Browser()
		for _, path := range []string{"/", "/profil", "/profil/quellen", "/profil/benachrichtigungen", usersPage} {
			anna.Get(path).Want(200).Lacks("Group", "group", "Household")
		}
	})
}

func TestTheSecondAccountBringsTheOfferOfAHousehold(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna := w.Admin("anna")
		b := anna.Browser()
		invited := b.Post(usersPage, "name", "ben").Want(200, "Create “Household”",
			`name="mitglieder" value="anna"`, `name="mitglieder" value="ben"`)
		link := firstIn(t, invited, `name="geheimnis" value="(http[^"]+)"`)
		b.Post(usersPage+"/gruppen", "name", "Household", "mitglieder", "anna", "mitglieder", "ben", "geheimnis", link).
			Want(200, "is created", `<code id="secret">`+link).Lacks("Create “Household”")
		id := anna.Do("GET ich/gruppen", "").Has("0.mitglieder", `["anna","ben"]`, "0.mitzaehlen", "false").Get("0.id")
		b.Get("/profil").Want(200, `href="/gruppen/`+id+`"`)

		b.Post(usersPage, "name", "lodger").Want(200)
		b.Post(usersPage, "name", "oma", "gruppen", id).Want(200)
		anna.Do("GET werkbank/gruppen", "").Has("0.mitglieder", `["anna","ben","oma"]`)
	})
}

func TestAnAdminChangesAGroupOnThePage(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben")
		b, group := anna.Browser(), usersPage+"/gruppen/"+w.Group("Haushalt", anna).User.ID.String()
		b.Post(usersPage+"/gruppen", "name", "BEN", "mitglieder", "ben").Want(409, "is taken", `value="ben" checked`)
		b.Post(group+"/aufnehmen", "mitglied", ben.User.ID.String()).Want(200)
		b.Post(group+"/entfernen", "mitglied", anna.User.ID.String()).Want(200)
		b.Post(group+"/entfernen", "mitglied", anna.User.ID.String()).Want(409, "anna is not a member")
		b.Post(group+"/name", "name", "a:b").Want(422, "colon", `value="a:b"`)
		b.Post(group+"/name", "name", " Familie ").Want(200)
		ben.Do("GET ich/gruppen", "").Has("0.name", "Familie", "0.mitglieder", `["ben"]`)
		b.Post(group + "/loeschen").Want(200)
		ben.Do("GET ich/gruppen", "").Has("#", "0")
	})
}

func TestAMemberActsForTheGroupOnItsPages(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben")
		group := w.Group("Haushalt", anna, ben)
		anna.Do("PUT werkbank/ziele", `["http://nodered.lan"]`).Want(200)
		b, home := ben.Browser(), group.User.Home()
		b.Base += "/zw"
		form := home + "/benachrichtigungen/neu"
		b.Get(form+"?empfaenger=standard").Want(200, `action="/zw`+form+`"`, "Group “Haushalt”")
		b.Post(form, "empfaenger", "standard", "name", "Flur", "url", "nodered").Want(422, `value="Flur"`)
		lamp := w.Receiver("http://nodered.lan/flur")
		b.Post(form, "empfaenger", "standard", "name", "Flur", "url", lamp.URL).
			Want(200, `action="/zw`+home+`/benachrichtigungen/1/probe"`)
		group.Do("GET ich/webhooks", "").Has("0.name", "Flur")
		ben.Do("GET ich/webhooks", "").Has("#", "0")
		anna.Do("GET werkbank/protokoll", "").Has("0.aktion", "webhook.angelegt", "0.benutzer", "ben")

		ben.Push(3)
		b.Post(home+"/mitzaehlen", "mitzaehlen", "1").Want(200, "Stop counting mine", "<dd>3</dd>")
		b.Post(home, "zeitzone", "america/new york", "sprache", "en").Want(200, `value="America/New_York"`)
		b.Get("/profil").Want(200).Lacks("America/New_York")

		lamp.Answer(Status(500))
		w.Sleep(2 * time.Minute)
		b.Get("/").Want(200, `class="mark"`)
	}, func(f *config.Flags) { f.URL = "http://zaehlwerk.lan:8420/zw" })
}

func TestTheGroupsPageSaysWhatLeavingEnds(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben")
		group := w.Group("Haushalt", anna, ben)
		annas, bens, home := anna.Browser(), ben.Browser(), group.User.Home()
		annas.Get(home).Want(200).Lacks(`value="werkbank"`)
		annas.Post(home+"/schluessel", "recht", "werkbank").Want(422, "at most the level")
		made := bens.Post(home+"/schluessel", "name", "Skript", "recht", "schreiben").Want(200)
		script := &Client{World: w, Key: shownKey.FindString(made.Body)}
		anna.Do("PUT werkbank/ziele", `["http://nodered.lan"]`).Want(200)
		hook := script.Webhook(w.Receiver("http://nodered.lan/flur").URL)
		anna.Do("PUT werkbank/quellen", `["http://dms.lan"]`).Want(200)
		w.Receiver("http://dms.lan").Answer(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, `{"neuePost":1}`)
		})
		script.Do("POST ich/quellen", `{"art":"dms","name":"Akten","url":"http://dms.lan","token":"dms_x"}`).Want(201)

		bens.Get(home).Want(200, "no longer work: Skript", "a new token: Akten", "takes them over: Flur")
		annas.Get(home).Want(200, "Skript").Lacks("That affects")
		bens.Post(home+"/verlassen").Want(200, "no longer a member")
		bens.Get(home).Want(404)
		script.Do("GET ich", "").Want(401)
		Equal(t, "the webhook", group.Do("GET "+hook.Path, "").Get("zustand"), "aus")
		annas.Get(home+"/quellen").Want(200, "Akten", "no longer in the group")
	})
}
