package tryout

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/source/paperless"
)

// The archive's two tags and its one date field.
const (
	inboxTag paperless.ID = 1
	doneTag  paperless.ID = 2
	dueField paperless.ID = 1
)

// archive plays a Paperless-ngx with two new letters. It answers only what the
// demo's source asks, so that the real reader and the real finder do the work.
type archive struct {
	mu      sync.Mutex
	letters []*letter
	senders []paperless.Named
}

// letter is a document as Paperless lists it.
type letter struct {
	ID        paperless.ID   `json:"id"`
	Title     string         `json:"title"`
	Sender    paperless.ID   `json:"correspondent"`
	Text      string         `json:"content"`
	Tags      []paperless.ID `json:"tags"`
	Fields    []fieldValue   `json:"custom_fields"`
	CanChange bool           `json:"user_can_change"`
}

type fieldValue struct {
	Field paperless.ID `json:"field"`
	Value calendar.Day `json:"value"`
}

const (
	bill = `Stadtwerke Musterstadt

Musterstadt, %s

Ihre Jahresabrechnung Strom

Aus Ihrem Verbrauch ergibt sich eine Nachzahlung von 84,20 €.
Der Betrag ist zahlbar bis zum %s.
`
	newsletter = `Grundschule am Park

Musterstadt, %s

Liebe Eltern,

die Kinder haben beim Spendenlauf 1.250 € gesammelt. Vielen Dank an alle!
`
)

// newArchive has a bill that is due in six days, and a letter without a deadline.
func newArchive(today calendar.Day) *archive {
	written := func(days int) string { return today.Add(days).Time().Format("02.01.2006") }
	a := new(archive)
	a.add("Grundschule am Park", "Elternbrief", fmt.Sprintf(newsletter, written(-3)))
	a.add("Stadtwerke", "Jahresabrechnung Strom", fmt.Sprintf(bill, written(-4), written(6)))
	return a
}

func (a *archive) add(sender, title, text string) {
	id := paperless.ID(len(a.letters) + 1)
	a.senders = append(a.senders, paperless.Named{ID: id, Name: sender})
	a.letters = append(a.letters, &letter{
		ID: id, Title: title, Sender: id, Text: text, Tags: []paperless.ID{inboxTag}, CanChange: true,
	})
}

func (a *archive) handler() http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /api/documents/{$}", a.list)
	routes.HandleFunc("POST /api/documents/bulk_edit/", a.edit)
	routes.HandleFunc("GET /documents/{id}/", a.show)
	routes.HandleFunc("GET /api/ui_settings/", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, map[string]paperless.Account{"user": {ID: 1, Name: "haushalt", Superuser: true}})
	})
	for resource, all := range map[string][]paperless.Named{
		"tags":           {{ID: inboxTag, Name: "Posteingang", Inbox: true}, {ID: doneTag, Name: "Erledigt"}},
		"custom_fields":  {{ID: dueField, Name: "Fällig am", Type: paperless.Date}},
		"correspondents": a.senders,
	} {
		routes.HandleFunc("GET /api/"+resource+"/", func(w http.ResponseWriter, _ *http.Request) {
			reply(w, listPage[paperless.Named]{len(all), all})
		})
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		a.mu.Lock()
		defer a.mu.Unlock()
		w.Header().Set("X-Version", "3.0.0")
		routes.ServeHTTP(w, r)
	})
}

type listPage[Row any] struct {
	Count   int   `json:"count"`
	Results []Row `json:"results"`
}

func reply(w http.ResponseWriter, body any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(body) // it fails only if the caller has gone
}

func (a *archive) list(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	found := slices.DeleteFunc(slices.Clone(a.letters), func(l *letter) bool { return !l.matches(query) })
	rows, _ := strconv.ParseUint(query.Get("page_size"), 10, 16) // anything else gives no rows
	reply(w, listPage[*letter]{len(found), found[:min(len(found), int(rows))]})
}

// matches takes any condition on the date field to mean "has a date". That is
// enough, since the source sorts the dates into its numbers by itself.
func (l *letter) matches(query url.Values) bool {
	names := func(parameter string, ids ...paperless.ID) bool {
		named := strings.Split(query.Get(parameter), ",")
		return slices.ContainsFunc(ids, func(id paperless.ID) bool { return slices.Contains(named, id.String()) })
	}
	return (!query.Has("id__in") || names("id__in", l.ID)) &&
		(!query.Has("tags__id__in") || names("tags__id__in", l.Tags...)) &&
		!names("tags__id__none", l.Tags...) &&
		(!query.Has("custom_field_query") || len(l.Fields) > 0)
}

func (a *archive) edit(w http.ResponseWriter, r *http.Request) {
	var edit struct {
		Documents  []paperless.ID `json:"documents"`
		Parameters struct {
			AddTags      []paperless.ID                `json:"add_tags"`
			RemoveTags   []paperless.ID                `json:"remove_tags"`
			SetFields    map[paperless.ID]calendar.Day `json:"add_custom_fields"`
			RemoveFields []paperless.ID                `json:"remove_custom_fields"`
		} `json:"parameters"`
	}
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxMessage)).Decode(&edit); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	change := edit.Parameters
	for _, l := range a.letters {
		if !slices.Contains(edit.Documents, l.ID) {
			continue
		}
		l.Tags = slices.DeleteFunc(l.Tags, func(id paperless.ID) bool { return slices.Contains(change.RemoveTags, id) })
		l.Tags = append(l.Tags, change.AddTags...)
		if due, isSet := change.SetFields[dueField]; isSet {
			l.Fields = []fieldValue{{dueField, due}}
		} else if slices.Contains(change.RemoveFields, dueField) {
			l.Fields = nil
		}
	}
	reply(w, map[string]string{"result": "OK"})
}

// show is where a row's title leads: the letter's text.
func (a *archive) show(w http.ResponseWriter, r *http.Request) {
	i := slices.IndexFunc(a.letters, func(l *letter) bool { return l.ID.String() == r.PathValue("id") })
	if i < 0 {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = io.WriteString(w, a.letters[i].Text) // it fails only if the browser has gone
}
