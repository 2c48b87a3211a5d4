package source_test

import (
	"strconv"
	"testing"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/counter"
)

func TestPushedNumbersAreSummedByName(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna := w.User("anna")
		anna.Do("PUT ich/zahlen/B%C3%BCro", `{"neuePost":1,"anstehend":4.0}`).Want(200)
		anna.Do("PUT ich/zahlen/mail", `{"neuePost":2}`).Want(200).Has("neuePost", "3", "anstehend", "4")
		anna.Do("PATCH ich/zahlen/B%C3%9CRO", `{"ueberfaellig":5}`).Want(200).
			Has("neuePost", "3", "anstehend", "4", "ueberfaellig", "5")
		anna.Do("PUT ich/zahlen/b%C3%BCro", `{"zuErledigen":6}`).Want(200).Has("stand", "4")
		anna.Do("PUT ich/zahlen/mail", `{"neuePost":2}`).Want(200).Has("stand", "4")
		Equal(t, "numbers", anna.Counters().Numbers, counter.Numbers{NewMail: 2, ToDo: 6})
		list := anna.Do("GET ich/quellen", "").
			Has("#", "2", "0.art", "zahlen", "0.name", "Büro", "0.anstossUrl", "null")
		anna.Do("PATCH ich/quellen/"+list.Get("0.id"), `{"name":"x"}`).Want(409)

		w.User("ben").Do("DELETE ich/zahlen/mail", "").Want(404)
		anna.Do("DELETE ich/zahlen/MAIL", "").Want(204)
		Equal(t, "numbers", anna.Counters().Numbers, counter.Numbers{ToDo: 6})
	})
}

func TestABadPushedNumberLeavesNothing(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna := w.User("anna")
		for _, number := range []string{"-1", "1.5", "1000000001", `"unavailable"`, `""`, "null", "1e999"} {
			anna.Do("PUT ich/zahlen/x", `{"neuePost":`+number+`}`).Want(422, "neuePost: ")
		}
		anna.Do("GET ich/quellen", "").Has("#", "0")
	})
}

func TestPushedNumbersCountTowardsTheLimit(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna := w.User("anna")
		for i := range 20 {
			anna.Do("PUT ich/zahlen/"+strconv.Itoa(i), `{"neuePost":1000000000}`).Want(200)
		}
		anna.Do("PUT ich/zahlen/more", `{"neuePost":1}`).Want(409)
		anna.Do("PUT ich/zahlen/0", `{"neuePost":1}`).Want(200).Has("neuePost", "19000000001")
	})
}
