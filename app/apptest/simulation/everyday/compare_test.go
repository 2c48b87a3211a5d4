package everyday_test

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"zaehlwerk/app/source/paperless/paperlesstest"
)

// compare holds the app against the model: everyone's numbers and phones, and all that one account can read.
func (h *household) compare() {
	h.compareDocuments()
	for _, a := range accounts {
		got := h.clients[a].Counters()
		if n := (numbers{int(got.NewMail), int(got.ToDo), int(got.Upcoming), int(got.Overdue)}); n != h.numbers(a) {
			h.compareList(a, "") // it may say more
			h.t.Fatalf("the numbers of %v are %v, want %v", a, n, h.numbers(a))
		}
	}
	for i := range phones {
		h.comparePhone(i)
	}
	a, word := pick(h, accounts), pick(h, append(words, "", "", ""))
	h.compareList(a, word)
	h.compareHistory(a, word)
	if h.oneIn(3) {
		h.compareCalendar(a)
	}
}

// wantLines ends the history unless two sets of lines are the same.
func (h *household) wantLines(what string, got, want []string) {
	slices.Sort(got)
	slices.Sort(want)
	if slices.Equal(got, want) {
		return
	}
	only := func(these, others []string) string {
		lines := slices.DeleteFunc(slices.Clone(these), func(line string) bool { return slices.Contains(others, line) })
		return strings.Join(lines, " | ")
	}
	h.t.Fatalf("%s has %d lines, want %d\nonly the app:   %s\nonly the model: %s",
		what, len(got), len(want), only(got, want), only(want, got))
}

// compareDocuments checks what deeds and their undos have written to Paperless.
func (h *household) compareDocuments() {
	var got, want []string
	h.paperless.Change(func(data *paperlesstest.Data) {
		for _, d := range h.documents {
			there := data.Document(paperlessID(d.thing))
			due, _ := there.Values[paperlesstest.Due].(string)
			got = append(got, fmt.Sprint(d.thing, there.Tags, due))
			want = append(want, fmt.Sprint(d.thing, d.tags(), d.due.String()))
		}
	})
	h.wantLines("Paperless", got, want)
}

// listed is a row of GET /ich/posten.
type listed struct {
	ID, Gruppe, Titel, Faellig, Erinnern string
	Zaehlt                               []string
	Anzahl                               int
}

var documentID = regexp.MustCompile(`^q\d+-(\d+)$`)

// name is an entry's title, or a document's number. It is empty for a plain count.
func (l listed) name() string {
	if match := documentID.FindStringSubmatch(l.ID); match != nil {
		id, _ := strconv.Atoi(match[1])
		return thing{aDocument, id - 1}.String()
	}
	return l.Titel
}

func (i item) name() string {
	if i.kind == aDocument {
		return i.String()
	}
	return i.title
}

func (h *household) list(a account, word string) (rows []listed) {
	h.clients[a].Do("GET ich/posten?suche="+searches[word], "").Want(http.StatusOK).Into(&rows)
	return rows
}

// compareList compares an account's rows, or with a word those that a search finds.
func (h *household) compareList(a account, word string) {
	const format = "%s %q of %q, due %v, rests until %v, counts %v"
	var got, want []string
	var sum numbers
	for _, l := range h.list(a, word) {
		var counts numbers
		for _, name := range l.Zaehlt {
			counts[slices.Index(numberNames, name)] = l.Anzahl
		}
		if sum = sum.plus(counts); l.name() != "" {
			got = append(got, fmt.Sprintf(format, l.name(), l.Titel, l.Gruppe, l.Faellig, l.Erinnern, counts))
		}
	}
	for t, r := range h.shown(a) {
		isFound := slices.ContainsFunc(r, func(i item) bool { return i.isOpen() && strings.HasPrefix(i.title, word) })
		if first := r[0]; t.kind != aFile && isFound {
			want = append(want, fmt.Sprintf(format, first.name(), first.title, h.group(a, first.owner),
				first.due, r.restsUntil(h.today), r.counts(h.today)))
		}
		h.note(countedOnce, len(r) > 1)
	}
	h.wantLines(fmt.Sprintf("the list of %v for %q", a, word), got, want)
	if word == "" && sum != h.numbers(a) {
		h.t.Fatalf("the list of %v adds up to %v, want %v", a, sum, h.numbers(a))
	}
}

// line is a line of GET /ich/verlauf.
type line struct{ Wer, Aktion, Posten, Titel, Faellig, Vorher string }

func (h *household) lines(a account, word string) (lines []line) {
	reply := h.clients[a].Do("GET ich/verlauf?suche="+searches[word], "").Want(http.StatusOK)
	h.wantNoOtherTitles(a, "history", reply.Body)
	reply.Into(&lines)
	return lines
}

// compareHistory leaves out the documents' titles that hang on what the app happens to remember:
// in a search, while Paperless is cut off, and of documents in the trash.
func (h *household) compareHistory(a account, word string) {
	const format = "%v %s %q: %v, before %v"
	isUnsure := func(document int) bool { return len(h.cutOff) > 0 || h.documents[document].trashed }
	var got, want []string
	for _, l := range h.lines(a, word) {
		if match := documentID.FindStringSubmatch(l.Posten); match != nil {
			if id, _ := strconv.Atoi(match[1]); word != "" {
				continue
			} else if isUnsure(id - 1) {
				l.Titel = ""
			}
		}
		got = append(got, fmt.Sprintf(format, l.Wer, l.Aktion, l.Titel, l.Faellig, l.Vorher))
	}
	for _, i := range h.history(a) {
		d := h.deeds[i]
		if d.title = h.titleIn(d); d.kind == aDocument && (word != "" || isUnsure(d.number)) {
			d.title = ""
		}
		// A search also goes by what an entry is called now, if it is still on that list.
		isCalledSo := d.kind == anEntry && h.entries[d.number].owner == d.owner &&
			strings.HasPrefix(h.entries[d.number].title, word)
		if strings.HasPrefix(d.title, word) || isCalledSo {
			want = append(want, fmt.Sprintf(format, d.who, d.action, d.title, d.date, d.earlier))
		}
	}
	h.wantLines(fmt.Sprintf("the history of %v for %q", a, word), got, want)
}

// titleIn is an entry's title of that moment. A document's needs its source, and that must fetch titles.
func (m *model) titleIn(d deed) string {
	if d.kind == anEntry {
		return d.title
	}
	if s := m.source(d.source); s != nil && s.titles {
		return m.documents[d.number].title
	}
	return ""
}

// wantNoOtherTitles ends the history if a text has a title that is not on the account's lists or in its history.
func (h *household) wantNoOtherTitles(a account, what, text string) {
	allowed := map[string]bool{}
	for _, r := range h.shown(a) {
		for _, i := range r {
			allowed[i.title] = true
		}
	}
	for _, i := range h.history(a) {
		allowed[h.titleIn(h.deeds[i])] = true
		if d := h.deeds[i]; d.kind == anEntry && slices.Contains(h.shownParts(a), h.entries[d.number].owner) {
			allowed[h.entries[d.number].title] = true
		}
	}
	for _, title := range aTitle.FindAllString(text, -1) {
		if !allowed[title] {
			h.t.Fatalf("the %s of %v shows %s", what, a, title)
		}
	}
}

var calendarEvent = regexp.MustCompile(`(?s)DTSTART;VALUE=DATE:(\d{4})(\d\d)(\d\d).*?SUMMARY:([^\r]*)`)

// compareCalendar compares the events that have a title. Of a repeat's further steps it takes the next 100 days'.
func (h *household) compareCalendar(a account) {
	feed := h.world.Anonymous().Do("GET /kalender/"+h.calendarKeys[a]+".ics", "").Want(http.StatusOK).Body
	h.wantNoOtherTitles(a, "calendar", feed)
	horizon := h.today + 100
	var got, want []string
	for _, event := range calendarEvent.FindAllStringSubmatch(feed, -1) {
		title, date := aTitle.FindString(event[4]), strings.Join(event[1:4], "-")
		if title != "" && date <= horizon.String() {
			got = append(got, title+" "+date)
		}
	}
	for t, r := range h.shown(a) {
		if due := r.earliest(); !r[0].repeats && r[0].title != "" && due != 0 && due <= horizon {
			want = append(want, r[0].title+" "+due.String())
		}
		if r[0].repeats {
			for e := h.entries[t.number]; e.due <= horizon; e.entryState = e.ticked(h.today) {
				want = append(want, e.title+" "+e.due.String())
			}
		}
	}
	h.wantLines(fmt.Sprint("the calendar of ", a), got, want)
}
