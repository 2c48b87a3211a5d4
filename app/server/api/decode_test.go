package api_test

import (
	"strings"
	"testing"
	"unicode/utf16"

	. "zaehlwerk/app/apptest"
)

// asUTF16 is a text as Windows PowerShell writes it to a file.
func asUTF16(text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		data = append(data, byte(unit), byte(unit>>8))
	}
	return string(data)
}

func TestABodyAsPeopleAndWindowsWriteIt(t *testing.T) {
	const clean = `{"art":"frist","titel":"Müll","faellig":"2027-02-03"}`
	Run(t, func(t *testing.T, w *World) {
		ben := w.User("ben")
		ben.Do("PUT ich/eintraege/a", clean).Want(201)
		want := ben.Do("GET ich/eintraege/a", "").Body
		for _, body := range []string{
			"\ufeff" + clean, asUTF16(clean + "\r\n"), "\r\n" + strings.ReplaceAll(clean, ",", " ,\r\n\t") + "\r\n\r\n",
			`{"Art":" FRIST ","TITEL":"\u00a0Müll ","faellig ":"3.2.2027"}`,
			`{"faellig":" 03. 02. 2027","titel":"Mu\u0308ll","art":"frist","erledigt":false}`,
		} {
			for _, contentType := range []string{"", "application/x-www-form-urlencoded", "text/plain; charset=utf-8"} {
				Equal(t, body, ben.Do("PUT ich/eintraege/a", body, "Content-Type", contentType).Body, want)
			}
		}
	})
}

func TestABadBodyGetsItsCauseAndChangesNothing(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		ben := w.User("ben")
		ben.Push(3)
		for _, c := range []struct {
			body   string
			status int
			want   string
		}{
			{" \r\n", 400, "empty"},
			{`{neuePost:4}`, 400, "from byte 2 on"},
			{`'{"neuePost":4}'`, 400, "straight double quotes"},
			{`{“neuePost”:4}`, 400, "straight double quotes"},
			{"// today\n" + `{"neuePost":4}`, 400, "no comments"},
			{`{"neuePost":4,}`, 400, "no comma"},
			{`{"neuePost":4}{"neuePost":5}`, 400, "not valid JSON"},
			{"{\"\xfcberf\xe4llig\":4}", 400, "UTF-8"},
			{`null`, 400, "JSON object"},
			{`[{"neuePost":4}]`, 400, "JSON object"},
			{strings.Repeat("[", 60_000), 400, "not valid JSON"},
			{`{"neuePost":4` + strings.Repeat(" ", 64<<10) + `}`, 413, "64 KB"},
			{
				`{"überfällig":4}`, 422,
				"überfällig: This field is unknown. There are: neuePost, zuErledigen, anstehend, ueberfaellig",
			},
			{`{"neuePost":4,"neuePost":5}`, 422, "neuePost: This field is given twice"},
			{`{"neuePost":4,"neuepost":5}`, 422, "neuepost: This field is given twice"},
			{`{"neuePost":"unavailable"}`, 422, "neuePost: This must be a whole number"},
			{`{"neuePost":""}`, 422, "neuePost: This must be a whole number"},
			{`{"neuePost":null}`, 422, "neuePost: This must be a whole number"},
			{`{"neuePost":1e999}`, 422, "neuePost: This must be a whole number"},
			{`{"neuePost":4,"anstehend":1.5}`, 422, "anstehend: The number must be whole"},
			{`{"neuePost":-1}`, 422, "neuePost: The number must be whole"},
			{`{"neuePost":1000000001}`, 422, "neuePost: The number must be whole"},
		} {
			ben.Do("PUT ich/zahlen/test", c.body).Want(c.status, `{"fehler":"`, c.want)
		}
		Equal(t, "stand", ben.Counters().Stand, 1)
	})
}

func TestANumberInQuotesIsTaken(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		w.User("ben").Do("PUT ich/zahlen/ha", `{"neuePost":"4","anstehend":" 2.0\n"}`).
			Want(200, `"neuePost":4`, `"anstehend":2`)
	})
}

func TestATruthIsTakenInAnyUsualSpelling(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben")
		put := func(done string) Response {
			return ben.Do("PUT ich/eintraege/a", `{"art":"aufgabe","titel":"Müll","erledigt":`+done+`}`)
		}
		for _, pair := range [][2]string{{`"True"`, `"False"`}, {`1`, `0`}, {`" on "`, `"OFF"`}, {`"ja"`, `"0"`}} {
			put(pair[0]).Has("erledigt", "true")
			put(pair[1]).Has("erledigt", "false")
		}
		for _, unclear := range []string{`"unknown"`, `""`, `2`, `null`, `[true]`} {
			put(unclear).Want(422, "erledigt: ")
		}
	})
}

func TestAnIDInAListNeedsNoQuotes(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		w.Receiver("http://box.lan")
		const body = `{"url":"http://box.lan","ereignisse":["survey.closed"],"umfragen":[12,"x7"]}`
		w.Admin("anna").Do("POST werkbank/ereignis-webhooks", body).Want(201, `"umfragen":["12","x7"]`)
	}, EventsAtHome)
}

func TestRefusalsOutsideTheRoutesAreJSONInTheCallersLanguage(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		ben := w.User("ben")
		ben.Do("GET ich/nichts", "").Want(404, `{"fehler":"The API has no such address`)
		Equal(t, "Allow", ben.Do("POST ich/zahlen/x", "").
			Want(405, `{"fehler":"`, "PUT, PATCH, DELETE").Header.Get("Allow"), "PUT")
		ben.Do("GET ich/eintraege/x", "", "Accept-Language", "").Want(404, "nicht")
		ben.WithEmail("de").Do("GET ich/eintraege/x", "").Want(404, "nicht")
	})
}
