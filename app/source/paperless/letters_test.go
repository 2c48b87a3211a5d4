package paperless_test

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	. "zaehlwerk/app/source/paperless/paperlesstest"
)

const (
	finding = ticking + `,"erkennen":true`
	bill    = "Stadtwerke Musterstadt\nMusterstadt, 05.03.2026\n\nJahresabrechnung Fernwärme\n\n" +
		"Der Nachzahlungsbetrag ist zahlbar bis zum 16.03.2026.\n"
	notice = "Musterstadt, 05.03.2026\n\nBitte antworten Sie innerhalb von 14 Tagen.\n"
)

// arrive puts a letter into the inbox, lets it be read, and returns its id.
func (h household) arrive(text string) (id int) {
	h.archive.Change(func(d *Data) { id = d.Add(Document{Tags: []int{Inbox}, Text: text}).ID })
	h.Sleep(time.Minute + 5*time.Second)
	return id
}

// textsAsked returns the ids of each request for texts since the last call.
func (h household) textsAsked() (requests []string) {
	for _, request := range h.server.Take() {
		address, err := url.Parse(request.URI)
		h.Check(err)
		if strings.Contains(address.Query().Get("fields"), "content") {
			requests = append(requests, address.Query().Get("id__in"))
		}
	}
	return requests
}

func TestALettersDeadlineIsSuggestedAndCountsOnceItIsTaken(t *testing.T) {
	forBothVersions(t, func(t *testing.T, h household) {
		h.add(finding + `,"fristTags":[7,2]`)
		id := h.arrive(bill)
		letter := h.item(id)
		Equal(t, "suggested", letter.Suggestion.Due, "2026-03-16")
		if !strings.Contains(letter.Suggestion.Reason, "zahlbar bis zum 16.03.2026") {
			t.Errorf("the reason is %q", letter.Suggestion.Reason)
		}
		Equal(t, "a letter without a deadline", h.item(1).Suggestion, nil)
		h.wantNumbers(6, 11, 5, 3)

		h.change(letter, `{"faellig":"2026-03-16"}`).Want(200).Has("anstehend", "6")
		Equal(t, "taken, with the first tag for deadlines", h.state(id), "[1 2 7] map[1:2026-03-16]")
		Equal(t, "suggested once it has a date", h.item(id).Suggestion, nil)
		h.change(letter, undo).Want(200).Has("anstehend", "5")
		Equal(t, "undone", h.state(id), "[1] map[]")
		Equal(t, "suggested again", h.item(id).Suggestion.Due, "2026-03-16")

		period := h.item(h.arrive(notice)).Suggestion
		Equal(t, "a period", fmt.Sprint(period.Due, period.Early), "2026-03-19true")
	})
}

func TestALetterThatIsOnlyReadSaysThatItGotNoDeadline(t *testing.T) {
	inHousehold(t, V3, func(_ *testing.T, h household) {
		h.add(finding)
		b := h.client.Browser()
		b.Post("/posten/"+h.item(h.arrive(Content)).ID+"/gelesen").Want(200, "Undo").Lacks("no deadline set")
		b.Post("/posten/"+h.item(h.arrive(bill)).ID+"/gelesen").Want(200, "Read, no deadline set")
	})
}

func TestEachUndatedLetterIsReadOnceAndOnlyByChoice(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		path := h.add(ticking)
		id := h.arrive(bill)
		Equal(t, "by default", len(h.textsAsked()), 0)
		h.client.Do("GET "+path, "").Has("erkennen", "false")

		h.client.Do("PATCH "+path, `{"erkennen":true}`).Want(200)
		h.Sleep(25 * time.Hour)
		Equal(t, "asked for in a day", fmt.Sprint(h.textsAsked()), "[22,25,31 1,2]") // 3 has a date
		h.Restart()
		h.Sleep(time.Second)
		Equal(t, "after a restart", h.item(id).Suggestion.Due, "2026-03-16")

		h.client.Do("PATCH "+path, `{"fristFeld":null}`).Want(422, "erkennen: ", "date field")
		h.client.Do("PATCH "+path, `{"erkennen":false}`).Want(200)
		Equal(t, "switched off", h.item(id).Suggestion, nil)
	})
}

func TestTextsDelayNoNumberAndOnlyTheNewestAreRead(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		h.fillInbox(520)
		h.proxy(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			if strings.Contains(r.URL.RawQuery, "content") {
				time.Sleep(2 * time.Second)
			}
			next.ServeHTTP(w, r)
		})
		begun := time.Now()
		h.add(finding)
		h.wantNumbers(520, 0, 0, 0)
		Equal(t, "saving took", time.Since(begun), 0)

		h.Sleep(time.Second)
		begun = time.Now()
		h.change(h.item(1), `{"gelesen":true}`).Want(200).Has("neuePost", "519")
		Equal(t, "a tick amid a request for texts took", time.Since(begun), 0)
		h.Sleep(10 * time.Minute)
		asked := slices.Compact(h.textsAsked()) // the one that the tick broke off is made again
		Equal(t, "requests", len(asked), 167)
		Equal(t, "the first and the last", asked[0]+" "+asked[166], "518,519,520 21,22")
	})
}

func TestAHugeTextOrAFailureCostsNoOtherSuggestion(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		h.archive.Change(func(d *Data) {
			d.Document(1).Text = strings.Repeat("Seite ", 2<<20)
			d.Document(2).Text = bill + strings.Repeat("Seite ", 1<<19)
			d.Document(25).Text = bill
		})
		var failing atomic.Bool
		failing.Store(true)
		h.proxy(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			if failing.Load() && strings.Contains(r.URL.RawQuery, "content") {
				next = Status(http.StatusBadGateway)
			}
			next.ServeHTTP(w, r)
		})
		h.later(h.add(finding)).Has("fehler", "null")
		failing.Store(false)
		h.Sleep(2 * time.Minute)
		Equal(t, "too long", h.item(1).Suggestion, nil)
		Equal(t, "the others", h.item(2).Suggestion.Due+" "+h.item(25).Suggestion.Due, "2026-03-16 2026-03-16")
		h.server.Take()
		h.Sleep(5 * time.Minute)
		Equal(t, "asked for again", len(h.textsAsked()), 0)
	})
}

func TestTheDailySummarySaysInHowManyLettersADeadlineWaits(t *testing.T) {
	inHousehold(t, V3, func(_ *testing.T, h household) {
		h.archive.Change(func(d *Data) { d.Documents = nil })
		h.add(finding)
		h.create("ben", finding).Want(201) // he sees the same letters
		phone := h.client.Phone(`"zahlen":[],"uebersicht":"10:00"`)
		for _, text := range []string{bill, notice, Content} {
			h.arrive(text)
		}
		h.Sleep(time.Hour)
		phone.Says("3 Dokumente warten. In 2 Briefen wartet eine Frist auf dich.")
	})
}

func TestNoTapPutsALetterOffBeyondItsSuggestedDeadline(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		h.add(finding)
		letter, b := h.item(h.arrive(bill)), h.client.Browser()
		_, row, _ := strings.Cut(b.Get("/").Want(200).Body, `id="posten-`+letter.ID+`"`)
		row, _, _ = strings.Cut(row, "</li>")
		var days []string
		for _, chip := range regexp.MustCompile(`name="erinnern" value="([^"]+)"`).FindAllStringSubmatch(row, -1) {
			days = append(days, chip[1])
		}
		Equal(t, "days to be reminded on", strings.Join(days, " "), "2026-03-11 2026-03-13")
		b.Get("/posten/"+letter.ID+"/erinnern").Want(200, "zahlbar bis zum 16.03.2026")
	})
}
