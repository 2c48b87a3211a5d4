package web_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
)

var headingOrTitle = regexp.MustCompile(`class="(heading|title)[^>]*>([^<]+)`)

// outline gives a list's headings in brackets, and the titles below them.
func outline(page Response) string {
	var words []string
	for _, match := range headingOrTitle.FindAllStringSubmatch(page.Body, -1) {
		if match[1] == "heading" {
			match[2] = "[" + match[2] + "]"
		}
		words = append(words, match[2])
	}
	return strings.Join(words, " ")
}

// addEntry adds an entry through the API. The world's today is Tuesday, 12 January 2027.
func addEntry(c *Client, kind, title, due string, moreFields ...string) {
	fields := append(moreFields, fmt.Sprintf(`"art":%q,"titel":%q,"faellig":%q`, kind, title, due))
	c.Do("POST ich/eintraege", "{"+strings.Join(fields, ",")+"}").Want(201)
}

func TestTheOverviewHasAHeadingForEachUrgencyAndLaterGoesByMonth(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		ben := w.User("ben")
		addEntry(ben, "aufgabe", "Belege", "")
		addEntry(ben, "post", "Brief", "")
		addEntry(ben, "frist", "Pass", "2031-05-01")
		addEntry(ben, "frist", "TÜV", "2027-03-31")
		addEntry(ben, "frist", "Hausrat", "2027-01-20", `"vorlauf":30`)
		addEntry(ben, "frist", "Tonne", "2027-01-19")
		addEntry(ben, "frist", "Zähler", "2027-01-12")
		addEntry(ben, "frist", "Steuer", "2027-01-09")
		page := ben.Browser().Get("/").Want(200, "Sat 9 Jan", "3 days overdue", "Thu 1 May 2031", `"muted">2<`)
		Equal(t, "the list", outline(page), "[Overdue] Steuer [Today] Zähler [Next 7 days] Tonne "+
			"[Further deadlines] Hausrat [New mail] Brief [Without a date] Belege [March 2027] TÜV [May 2031] Pass")
	})
}

func TestTheCircleDealsWithALetterInEveryViewAndReadingKeepsItsDeadline(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		const newMail = "/?zahl=neuePost"
		ben := w.User("ben")
		addEntry(ben, "post", "Bescheid", "2027-01-14")
		b := ben.Browser()
		b.Get(newMail).Want(200, "/posten/e1/abhaken", "/posten/e1/gelesen")
		b.Post("/posten/e1/gelesen", "weiter", newMail).Want(200, `data-state="resting"`, "Undo")
		ben.Do("GET ich/zaehler", "").Has("neuePost", "0", "anstehend", "1")
		b.Post("/posten/e1/zurueck", "aktion", "gelesen").Want(200)
		b.Post("/posten/e1/abhaken", "weiter", newMail).Want(200, `data-state="done"`)
		ben.Do("GET ich/zaehler", "").Has("neuePost", "0", "anstehend", "0")
	})
}

func TestANewDeadlineIsConfirmedAndCanBeUndone(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben")
		addEntry(ben, "frist", "Einspruch", "2027-01-14")
		b, isDue := ben.Browser(), func(day string) { ben.Do("GET ich/posten", "").Has("0.faellig", day) }
		b.Get("/posten/e1").Want(200, "Due Thu 14 Jan 2027", "/posten/e1/erinnern")
		b.Post("/posten/e1", "faellig", "31.2.2027").Want(422, `value="31.2.2027"`)
		b.Post("/posten/e1", "faellig", "15.1.2026").Want(200, "Thu 15 Jan 2026 is in the past")
		asked := b.Post("/posten/e1", "faellig", "15.1.").Want(200, "from Thu 14 Jan 2027 to Fri 15 Jan 2027?")
		isDue("2027-01-14")

		confirm := func() Response {
			return b.Post("/posten/e1", "faellig", "2027-01-15", "bestaetigt", hiddenValue(asked, "bestaetigt"))
		}
		confirm().Want(200, "The deadline is now Fri 15 Jan 2027.", "was 14 Jan", "Undo")
		isDue("2027-01-15")
		b.Post("/posten/e1/zurueck", "aktion", "faellig").Want(200)
		isDue("2027-01-14")

		ben.Do("PATCH ich/posten/e1", `{"faellig":"2027-01-13"}`).Want(200)
		confirm().Want(200, "from Wed 13 Jan 2027 to")
		b.Post("/posten/e1/vorschlag", "faellig", "2027-02-01").Want(409, "another deadline meanwhile")
		isDue("2027-01-13")
	})
}

func TestARestIsOfferedUpToTheDeadlineAndSaysWhomItIsFor(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, ben := w.User("anna"), w.User("ben")
		addEntry(w.Group("Haushalt", anna, ben), "frist", "Steuer", "2027-01-18")
		addEntry(ben, "frist", "Mahnung", "2027-01-12")
		b := ben.Browser()
		b.Get("/").Want(200, "everyone in “Haushalt”").
			Want(200, `"erinnern" value="2027-01-13"`, `"erinnern" value="2027-01-15"`).
			Lacks(`value="2027-01-19"`, "/posten/e2/erinnern")
		b.Get("/posten/e1/erinnern").Want(200, "everyone in “Haushalt”")
		b.Post("/posten/e1/erinnern", "erinnern", "19.1.").Want(422, `value="19.1."`)
		b.Post("/posten/e1/erinnern", "erinnern", "Freitag").Want(200, "Reminder Fri 15 Jan", "Undo")
		Equal(t, "the partner's list", outline(anna.Browser().Get("/")), "[January 2027] Steuer")
		b.Post("/posten/e1/erinnern", "beenden", "1").Want(200)
		anna.Do("GET ich/zaehler", "").Has("anstehend", "1")
	})
}

func TestOnlyWebAddressesInANoteBecomeLinks(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben")
		addEntry(ben, "aufgabe", "Police", "",
			`"notiz":"<b>84 €</b> (https://example.org/a?b=1&c=2). `+
				`javascript:alert(1) HTTP://example.org/x_(y), ftp://nas"`)
		ben.Browser().Get("/").Want(200,
			`&lt;b&gt;84 €&lt;/b&gt; (<a href="https://example.org/a?b=1&amp;c=2"`, `c=2</a>). javascript:`,
			`<a href="HTTP://example.org/x_(y)"`,
		).Lacks(`href="javascript`, `href="ftp`, "<b>")
	})
}

func TestDoneGoesByMonthAndOneSearchCoversBoth(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, ben := w.User("anna"), w.User("ben")
		home := w.Group("Haushalt", anna, ben)
		addEntry(home, "aufgabe", "Müll Januar", "", `"notiz":"84,50 €"`)
		addEntry(home, "aufgabe", "Steuer", "")
		addEntry(ben, "aufgabe", "Gebühr", "", `"notiz":"für den Müll"`)
		anna.Do("PATCH ich/posten/e1", `{"erledigt":true}`).Want(200)
		w.Sleep(21 * 24 * time.Hour)
		b := ben.Browser()
		b.Post("/posten/e2/abhaken").Want(200)
		done := b.Get("/?erledigt=1").Want(200, "<span>anna</span>", "Tue 12 Jan", "/posten/e1/zurueck").
			Want(200, "84,50 €", `href="/eintraege/1?`)
		Equal(t, "done", outline(done), "[February 2027] Steuer [January 2027] Müll Januar")
		Equal(t, "found", outline(b.Get("/?suche=+MUELL")), "[Open] Gebühr [Done · January 2027] Müll Januar")
		Equal(t, "what was just ticked", outline(b.Get("/?suche=steuer")), "[Just done] Steuer")
		b.Get("/?suche=%3Cb%3E").Want(200, "Nothing found for “&lt;b&gt;”")
	})
}

func TestDoneShowsADeedAndItsUndoAsOneRow(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, ben := w.User("anna"), w.User("ben")
		home := w.Group("Haushalt", anna, ben)
		addEntry(home, "aufgabe", "Miete", "")
		addEntry(home, "aufgabe", "Steuer", "")
		anna.Do("PATCH ich/posten/e1", `{"erledigt":true}`).Want(200)
		anna.Do("PATCH ich/posten/e2", `{"erledigt":true}`).Want(200)
		ben.Do("PATCH ich/posten/e1", `{"rueckgaengig":true}`).Want(200)
		ben.Do("PATCH ich/posten/e1", `{"erledigt":true}`).Want(200)
		ben.Do("PATCH ich/eintraege/"+ben.Do("GET ich/eintraege?gruppe="+home.User.ID.String(), "").Get("0.id"),
			`{"erledigt":false}`).Want(200)
		done := anna.Browser().Get("/?erledigt=1").Want(200, "<span>Undone by ben</span>", "<span>Undone</span>")
		Equal(t, "the rows", outline(done), "[January 2027] Miete Steuer Miete")
		anna.Do("GET ich/verlauf", "").Has("#", "5")
	})
}

func TestThePreviewOfALineStoresNothing(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben")
		ben.Browser().Post("/eintraege/vorschau", "zeile", "<i>Steuer 31.1. jährlich").
			Want(200, "<strong>&lt;i&gt;Steuer</strong>", "Sun 31 Jan 2027", "Yearly")
		ben.Do("GET ich/eintraege", "").Has("#", "0")
	})
}

func TestWhereTheNumbersComeFromShowsOnlyInTrouble(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		const heading = "Where the numbers come from"
		anna := w.Admin("anna")
		anna.Push(2)
		b := anna.Browser()
		b.Get("/").Want(200, "gives only a count").Lacks(heading)
		failingFolder(w, anna, anna)
		b.Get("/").Want(200, heading, `<a href="/profil/quellen"><strong>Arztbriefe`)
	})
}
