package alert_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
)

func numberIn(mail Mail) string { return regexp.MustCompile(`Neue Post: \d+`).FindString(mail.Text) }

func TestAnAlertMailsOncePerCrossing(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		box := w.Mailbox()
		ben, cleo := w.User("ben").WithEmail("de"), w.User("cleo").WithEmail("de")
		ben.Push(9)
		ben.Do("POST ich/alarme", `{"name":"Viel Post","zaehler":"neuePost","schwelle":3}`).Want(201)
		ben.Do("POST ich/alarme", `{"zaehler":"ueberfaellig","schwelle":1}`).Want(201)
		cleo.Push(5)
		steps := []struct{ number, mails int }{{10, 0}, {2, 0}, {3, 1}, {4, 0}, {3, 0}, {0, 0}, {7, 1}}
		for _, step := range steps {
			w.Sleep(15 * time.Minute)
			ben.Push(step.number)
			for _, mail := range box.Want(step.mails) {
				Equal(t, "mail", mail.To+" "+mail.Subject, "ben@example.org Zählwerk: Alarm „Viel Post“")
				Equal(t, "its number", numberIn(mail), fmt.Sprintf("Neue Post: %d", step.number))
			}
			w.Crash()
			w.Start()
		}
		box.Want(0)
	})
}

func TestAFlappingNumberIsToldEvery15MinutesAndPublishedEachTime(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		box, receiver := w.Mailbox(), w.Receiver("http://n8n.lan/")
		w.Admin("anna").EventWebhook(receiver.URL, "alert.triggered")
		ben := w.User("ben").WithEmail("de")
		ben.Do("POST ich/alarme", `{"zaehler":"neuePost","schwelle":3,"teilen":true}`).Want(201)
		for range 30 {
			ben.Push(0)
			ben.Push(3)
		}
		ben.Push(5)
		box.Want(1)
		w.Sleep(10 * time.Minute)
		receiver.Want(30)

		w.Restart()
		w.SetClock(w.Now().Add(time.Hour))
		w.Sleep(5*time.Minute - time.Second)
		box.Want(0)
		w.Sleep(time.Second)
		Equal(t, "the held crossings' number", numberIn(box.Want(1)[0]), "Neue Post: 5")

		ben.Push(0)
		ben.Push(3)
		ben.Push(2)
		w.Sleep(time.Hour)
		box.Want(0) // it no longer holds
		ben.Push(3)
		box.Want(1)
	}, EventsAtHome)
}

func TestOnlyASharedAlertIsPublishedAndWithItsNumberAlone(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		receiver, ben := w.Receiver("http://n8n.lan/"), w.User("ben")
		w.Admin("anna").EventWebhook(receiver.URL, "alert.triggered")
		ben.Do("POST ich/alarme", `{"name":"Frist","zaehler":"ueberfaellig","schwelle":1,"teilen":true}`).Want(201)
		ben.Do("POST ich/alarme", `{"name":"Privat","zaehler":"neuePost","schwelle":1}`).Want(201)
		ben.Do("PUT ich/zahlen/test", `{"ueberfaellig":2,"neuePost":5}`).Want(200)
		w.Sleep(0)
		_, data, _ := strings.Cut(receiver.One().Body, `"data":`)
		Equal(t, "data", data, `{"alert":{"id":"1","name":"Frist","metric":"ueberfaellig",`+
			`"condition":{"ueberfaellig":2},"threshold":1,"windowHours":null},`+
			`"survey":null,"value":2,"triggeredAt":"2027-01-12T06:30:00+00:00"}}`)
	}, EventsAtHome)
}

func TestAlertsAreCheckedLimitedAndPrivate(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben")
		for _, threshold := range []string{"0", "-1", "1.5", "1e10", `"drei"`, "null"} {
			ben.Do("POST ich/alarme", `{"zaehler":"neuePost","schwelle":`+threshold+`}`).
				Want(422, "schwelle", "whole number")
		}
		ben.Do("POST ich/alarme", `{"zaehler":"stand","schwelle":1}`).Want(422, "ueberfaellig")
		ben.Do("POST ich/alarme", `{"zaehler":" NeuePost ","schwelle":3.0}`).Want(201).
			Has("name", "Neue Post ≥ 3", "zaehler", "neuePost", "schwelle", "3", "teilen", "false")
		ben.Do("POST ich/alarme", `{"zaehler":"neuePost","schwelle":3}`).Want(409, "exists already")
		ben.Do("POST ich/alarme", `{"zaehler":"neuePost","schwelle":3,"name":" neue  post ≥ 3"}`).
			Want(409, "exists already")
		for i := range 19 {
			ben.Do("POST ich/alarme", fmt.Sprintf(`{"zaehler":"neuePost","schwelle":%d}`, 4+i)).Want(201)
		}
		ben.Do("POST ich/alarme", `{"zaehler":"neuePost","schwelle":1}`).Want(409, "20")
		anna.Do("GET ich/alarme", "").Has("#", "0")
		anna.Do("DELETE ich/alarme/1", "").Want(404)
		ben.Do("DELETE ich/alarme/1", "").Want(204)
		ben.Do("GET ich/alarme", "").Has("#", "19")
	})
}
