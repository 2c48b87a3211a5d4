package counter_test

import (
	"net/url"
	"strconv"
	"testing"

	. "zaehlwerk/app/apptest"
)

func TestASearchFindsEachWordInTitleOrNote(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben")
		const bill = `{"art":"aufgabe","titel":"Müll-Gebühr 100%","notiz":"Bahnhofstraße, Nr. A_7"}`
		for _, c := range []*Client{ben, ben, ben, anna} {
			c.Do("POST ich/eintraege", bill).Want(201)
		}
		ben.Do("POST ich/eintraege", `{"art":"post","titel":"Mueller"}`).Want(201)
		ben.Do("PATCH ich/posten/e1", tick).Want(200)
		ben.Push(3)
		for typed, want := range map[string][2]int{
			"": {4, 1}, "  GEBUEHR   müll ": {2, 1}, "mu\u0308ll": {3, 1}, "müller": {1, 0}, "STRASSE gebühr": {2, 1},
			"0%": {2, 1}, "m%l": {0, 0}, "a_7": {2, 1}, "müll strom": {0, 0}, `"'`: {0, 0},
		} {
			query := "suche=" + url.QueryEscape(typed)
			Equal(t, "items with "+typed, len(allItems(ben, "limit=1&"+query)), want[0])
			ben.Do("GET ich/verlauf?"+query, "").Has("#", strconv.Itoa(want[1]))
		}
		w.Check(w.App.Entries.DeleteDone(ben.User))
		ben.Do("GET ich/verlauf?suche=muell", "").Has("#", "1")
	})
}
