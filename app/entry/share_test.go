package entry_test

import (
	"testing"

	. "zaehlwerk/app/apptest"
)

const (
	tax    = "ich/eintraege/steuer"
	letter = `{"art":"post","titel":"Finanzamt"}`
)

func TestASharedEntryStandsInEveryMembersList(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, ben, cem := w.Admin("anna"), w.User("ben"), w.User("cem")
		group := w.Group("Haushalt", anna, ben)
		id := group.User.ID.String()
		anna.Do("PUT "+tax, letter).Want(201).Has("gruppe", "null")
		ben.Do("GET "+tax, "").Want(404)
		anna.Do("PATCH "+tax, `{"gruppe":"`+id+`"}`).Has("gruppe", id)
		Equal(t, "anna's stand after sharing", anna.Counters().Stand, 1)
		ben.Do("GET ich/posten", "").Has("0.titel", "Finanzamt", "0.gruppe", id)

		cem.Do("GET "+tax, "").Want(404)
		cem.Do("GET ich/eintraege?gruppe="+id, "").Want(422, "not a member")
		cem.Do("POST ich/eintraege", `{"art":"post","titel":"x","gruppe":"`+id+`"}`).
			Want(422, "gruppe: You are not a member")

		ben.Do("PATCH ich/posten/e1", `{"gelesen":true}`).Want(200)
		Equal(t, "anna's new mail", anna.Counters().NewMail, 0)
		anna.Do("GET "+tax, "").Has("erledigt", "true", "erledigtVon", "ben")
		anna.Browser().Get("/?erledigt=1").Want(200, "Finanzamt", "<span>ben</span>")

		ben.Do("PATCH "+tax, `{"erledigt":false,"gruppe":null}`).Has("gruppe", "null", "erledigtVon", "null")
		anna.Do("GET "+tax, "").Want(404)
		Equal(t, "the group's new mail", group.Counters().NewMail, 0)
		Equal(t, "ben's new mail", ben.Counters().NewMail, 1)
	})
}

func TestAScriptThatMirrorsAListLeavesWhatPeopleAdded(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben")
		id := w.Group("Haushalt", anna, ben).User.ID.String()
		const mirrored = `{"art":"frist","titel":"Steuer","faellig":"2027-01-31"}`
		anna.Do("PUT "+tax, mirrored).Want(201)
		ben.Do("PUT "+tax, letter).Want(201)
		anna.Do("PATCH "+tax, `{"gruppe":"`+id+`","vorlauf":30,"wiederholung":{"alle":1,"einheit":"jahr"}}`).Want(200)
		anna.Do("PUT "+tax, mirrored).Want(200).Has("gruppe", id, "vorlauf", "30", "wiederholung.einheit", "jahr")
		anna.Do("GET ich/eintraege", "").Has("#", "0")
		anna.Do("GET ich/eintraege?gruppe="+id, "").Has("#", "1")

		ben.Do("GET "+tax, "").Has("titel", "Finanzamt")
		ben.Do("GET "+tax+"?gruppe="+id, "").Has("titel", "Steuer")
		ben.Do("PATCH "+tax, `{"gruppe":"`+id+`"}`).Want(409, "already has an entry")
		ben.Do("PATCH "+tax+"?gruppe="+id, `{"gruppe":null}`).Want(409, "already has an entry")
	})
}

func TestAGroupsKeyReachesNoMembersEntry(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna := w.Admin("anna")
		group := w.Group("Haushalt", anna)
		anna.CountIn(group, true)
		anna.Do("PUT "+tax, letter).Want(201)
		key := anna.For(group)
		key.Do("GET "+tax, "").Want(404)
		key.Do("GET ich/eintraege?gruppe="+anna.User.ID.String(), "").Want(422)
		key.Do("PUT "+tax, `{"art":"post","titel":"x","gruppe":"`+anna.User.ID.String()+`"}`).Want(422)
	})
}

func TestAnotherMembersScriptWithTheSameIDStaysOnItsOwnList(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben")
		id := w.Group("Haushalt", anna, ben).User.ID.String()
		const one = "ich/eintraege/1"
		anna.Do("PUT "+one, letter).Want(201)
		anna.Do("PATCH "+one, `{"gruppe":"`+id+`"}`).Want(200)

		ben.Do("DELETE "+one, "").Want(404)
		ben.Do("PUT "+one, `{"art":"aufgabe","titel":"Geschenk"}`).Want(201).Has("gruppe", "null")
		ben.Do("DELETE "+one, "").Want(204)
		ben.Do("PUT "+one+"?gruppe="+id, letter).Want(200)
		ben.Do("DELETE "+one, "").Want(404)
		anna.Do("GET "+one, "").Has("titel", "Finanzamt", "gruppe", id)
		anna.Do("DELETE "+one, "").Want(204)

		made := anna.Do("POST ich/eintraege", `{"zeile":"Einkaufen","gruppe":"`+id+`"}`).Want(201).Get("id")
		ben.Do("DELETE ich/eintraege/"+made, "").Want(204)
	})
}
