package counter_test

import (
	"strings"
	"testing"

	. "zaehlwerk/app/apptest"
)

func TestItemsComeOverdueFirstThenByDateThenMailAndTheRest(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		ben := w.User("ben")
		for _, fields := range []string{
			`"art":"aufgabe"`, `"art":"post"`, `"art":"frist","faellig":"2027-06-01"`, `"art":"post"`,
			`"art":"aufgabe","faellig":"2027-01-12"`, `"art":"frist","faellig":"2027-01-02"`,
		} {
			ben.Do("POST ich/eintraege", `{"titel":"x",`+fields+`}`).Want(201)
		}
		ben.Do("PUT ich/zahlen/x", `{"neuePost":2,"ueberfaellig":3}`).Want(200)
		ids := func(query string) string {
			var ids []string
			for _, item := range allItems(ben, query) {
				ids = append(ids, item.ID)
			}
			return strings.Join(ids, " ")
		}
		Equal(t, "all", ids("limit=1"), "e6 q1-ueberfaellig e5 e3 e4 e2 q1-neuePost e1")
		Equal(t, "overdue", ids("zahl=%20Ueberfaellig"), "e6 q1-ueberfaellig")
		ben.Do("GET ich/posten", "").Has("1.titel", "null", "1.quelle", "1", "1.anzahl", "3", "3.zaehlt", "[]")
		ben.Do("GET ich/posten?zahl=rot", "").Want(422, "zahl: Use one of")
		ben.Do("GET ich/posten?nach=7", "").Want(422, "nach")
		ben.WithLevel("zaehler").Do("GET ich/posten", "").Want(403)
	})
}

func TestAnItemTakesOnlyOneActionThatItOffers(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		ben := w.User("ben")
		deadline(ben, "2027-01-02")
		ben.Push(1)
		for body, cause := range map[string]string{
			`{}`:                               "exactly one",
			`{"gelesen":true,"erledigt":true}`: "exactly one",
			`{"gelesen":true}`:                 "does not offer",
			`{"faellig":null}`:                 "faellig: This is required",
			`{"faellig":"30.2.2027"}`:          "no day",
		} {
			ben.Do("PATCH ich/posten/e1", body).Want(422, cause)
		}
		ben.Do("PATCH ich/posten/q1-neuePost", `{"gelesen":true}`).Want(422, "does not offer")
		for _, id := range []string{"1", "e0", "e2", "q1-1", "e1-2027-01-02", "e99999999999999999999"} {
			ben.Do("PATCH ich/posten/"+id, `{"erledigt":true}`).Want(404)
		}
		Equal(t, "stand", ben.Counters().Stand, 2)
	})
}
