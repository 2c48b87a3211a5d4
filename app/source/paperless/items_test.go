package paperless_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/counter"
	. "zaehlwerk/app/source/paperless/paperlesstest"
)

type item struct {
	ID         string         `json:"id"`
	Title      string         `json:"titel"`
	From       string         `json:"von"`
	Due        string         `json:"faellig"`
	Counts     []counter.Name `json:"zaehlt"`
	Size       int64          `json:"anzahl"`
	Link       string         `json:"url"`
	Actions    []string       `json:"aktionen"`
	PutBack    bool           `json:"zurueckgesetzt"`
	Suggestion *suggestion    `json:"vorschlag"`
}

type suggestion struct {
	Due    string `json:"faellig"`
	Reason string `json:"grund"`
	Early  bool   `json:"eherFrueh"`
}

func (i item) String() string {
	return fmt.Sprint(i.Title, "|", i.From, "|", i.Due, "|", i.Counts, i.Actions)
}

// items lists all of the client's items, page by page.
func (h household) items() (all []item) {
	h.T.Helper()
	for next := "/api/v1/ich/posten"; next != ""; {
		var page []item
		reply := h.client.Do("GET "+next, "").Want(http.StatusOK)
		reply.Into(&page)
		all = append(all, page...)
		next, _, _ = strings.Cut(strings.TrimPrefix(reply.Header.Get("Link"), "<"), ">")
		next = strings.TrimPrefix(next, h.Base)
	}
	return all
}

// item finds a document among the items. It is zero if that is none. Of its actions, it has those that write.
func (h household) item(document int) item {
	h.T.Helper()
	for _, i := range h.items() {
		if strings.HasSuffix(i.Link, fmt.Sprintf("/documents/%d/", document)) {
			i.Actions = slices.DeleteFunc(i.Actions, func(action string) bool { return action == "erinnern" })
			return i
		}
	}
	return item{}
}

func sum(items []item) (n counter.Numbers) {
	for _, i := range items {
		for _, name := range i.Counts {
			*n.At(name) += i.Size
		}
	}
	return n
}

func (h household) wantNumbers(newMail, toDo, upcoming, overdue int64) {
	h.T.Helper()
	want := counter.Numbers{NewMail: newMail, ToDo: toDo, Upcoming: upcoming, Overdue: overdue}
	Equal(h.T, "numbers", h.client.Counters().Numbers, want)
}

// poke has the source read, and lets the read that follows a poke pass too.
func (h household) poke(path string) {
	h.T.Helper()
	address, err := url.Parse(h.client.Do("GET "+path, "").Get("anstossUrl"))
	h.Check(err)
	h.Anonymous().Do("POST "+address.Path, "").Want(http.StatusAccepted)
	h.Sleep(20 * time.Second)
}

func TestADocumentIsAnItemWithTitleSenderAndLink(t *testing.T) {
	forBothVersions(t, func(t *testing.T, h household) {
		h.add(usual + `,"titel":true,"abhaken":true`)
		for document, want := range map[int]string{
			3:  Title + " 3|" + Utility + "|2026-03-13|[neuePost zuErledigen anstehend] [gelesen erledigt faellig]",
			1:  Title + " 1|||[neuePost] [gelesen faellig]",
			4:  Title + " 4|" + TaxOffice + "|2026-02-08|[zuErledigen ueberfaellig] [erledigt faellig]",
			12: Title + " 12|||[zuErledigen] [erledigt faellig]",
			23: Title + " 23||2026-03-14|[zuErledigen anstehend] []", // Ben's, and so is its correspondent
			30: Title + " 30||2026-02-28|[ueberfaellig] [erledigt faellig]",
			10: "|||[] []",
		} {
			Equal(t, fmt.Sprint("document ", document), h.item(document).String(), want)
		}
		Equal(t, "link", h.item(3).Link, origin+"/documents/3/")
		Equal(t, "sum", sum(h.items()), h.client.Counters().Numbers)
	})
}

func TestByDefaultNoTitleIsFetchedAndNothingOffered(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		path := h.add(usual)
		h.later(path).Has("titel", "false", "abhaken", "false", "linkUrl", "null", "vorlauf", "7")
		Equal(t, "item", h.item(3).String(), "||2026-03-13|[neuePost zuErledigen anstehend] []")
		h.client.Do("PATCH ich/posten/"+h.item(3).ID, `{"gelesen":true}`).Want(422)
		for _, request := range h.server.Take() {
			has := func(part string) bool { return strings.Contains(request.URI, part) }
			asksForAll := has("/api/documents/") && !has("fields=id")
			if request.Method != http.MethodGet || has("title") || has("correspondent") || asksForAll {
				t.Errorf("it sent %s %s", request.Method, request.URI)
			}
		}
	})
}

func TestTheLeadTime(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		h.archive.Change(func(d *Data) { d.Add(Document{Values: Values{Due: "2026-06-01"}}) })
		path := h.add(usual)
		Equal(t, "a later deadline", h.item(31).String(), "||2026-06-01|[] []")
		for lead, upcoming := range map[int]int{0: 1, 8: 6, 365: 7} {
			h.client.Do("PATCH "+path, fmt.Sprintf(`{"vorlauf":%d}`, lead)).Want(200).
				Has("zahlen", numbers(5, 11, upcoming, 4))
		}
		for _, lead := range []string{"-1", "366", "1.5", `"soon"`} {
			h.client.Do("PATCH "+path, `{"vorlauf":`+lead+`}`).Want(422, "vorlauf")
		}
	})
}

func TestLinksGoWhereTheBrowserReachesPaperless(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		browserSide := h.Receiver("http://docs.example.org")
		h.archive.Change(func(d *Data) { d.SubPath = "/documents" })
		path := "ich/quellen/" + h.createAt(origin+"/documents", Token("anna"), "").Want(201).Get("id")
		for typed, want := range map[string]string{
			" http://docs.example.org/ ":                    "http://docs.example.org",
			"HTTP://Docs.Example.org/archiv/dashboard":      "http://docs.example.org/archiv",
			"http://docs.example.org/documents":             "http://docs.example.org/documents",
			"http://docs.example.org/documents/documents/7": "http://docs.example.org/documents",
			"": origin + "/documents",
		} {
			h.client.Do("PATCH "+path, fmt.Sprintf(`{"linkUrl":%q}`, typed)).Want(200)
			Equal(t, typed, h.item(3).Link, want+"/documents/3/")
		}
		h.client.Do("PATCH "+path, `{"linkUrl":"javascript:alert(1)"}`).Want(422, "linkUrl: ")
		browserSide.Want(0)
	})
}

func TestDeadlinesMoveOnWhilePaperlessIsOff(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		h.add(usual + `,"titel":true,"abhaken":true`)
		h.server.Answer(Reset)
		h.Sleep(24 * time.Hour)
		h.wantNumbers(5, 11, 5, 5)
		Equal(t, "while it fails", h.item(6).Title, Title+" 6")
		h.Restart()
		h.Sleep(24 * time.Hour)
		h.wantNumbers(5, 11, 4, 6)
		Equal(t, "after a start", h.item(6).String(), "||2026-03-10|[zuErledigen ueberfaellig] []")
	})
}

func TestADocumentThatTwoTokensSeeCountsOnce(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		h.add(usual)
		h.createAt(origin+"/dashboard", Token("ben"), usual).Want(201)
		h.wantNumbers(8, 13, 6, 5)
		Equal(t, "sum", sum(h.items()), h.client.Counters().Numbers)
	})
}

func TestOneSourceOnAGroupServesAPartnerWithoutAToken(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		partner, group := h, h
		partner.client = h.User("ben")
		group.client = h.client.For(h.Group("Haushalt", h.client, partner.client))
		h.add(usual) // which also approves the address
		group.add(ticking + `,"titel":true`)
		h.wantNumbers(5, 11, 5, 4)
		Equal(t, "from her own source", h.item(5).String(), "||2026-03-09|[zuErledigen ueberfaellig] []")
		Equal(t, "from the group's", partner.item(5).Title, Title+" 5")

		partner.change(partner.item(5), `{"erledigt":true}`).Want(200)
		for _, viewer := range []household{h, partner, group} {
			viewer.wantNumbers(5, 10, 5, 3)
		}
	})
}

// fill replaces the archive with random documents, and returns what they count on [Today].
func fill(d *Data, random *rand.Rand, documents, lead int) (want counter.Numbers) {
	d.Documents = nil
	for range documents {
		document := Document{Values: Values{Note: "privat"}}
		for _, tag := range []int{Inbox, ToDo, Done} {
			if random.IntN(2+tag/Done*4) == 0 {
				document.Tags = append(document.Tags, tag)
			}
		}
		if paid := random.IntN(10); paid < 3 {
			document.Values[Paid] = []any{true, false, nil}[paid]
		}
		open := !slices.Contains(document.Tags, Done) && document.Values[Paid] != true
		if days := random.IntN(60) - 20; random.IntN(4) > 0 {
			document.Values[Due] = string(calendar.Day(Today).Add(days))
			if open && days < 0 {
				want.Overdue++
			} else if open && days <= lead {
				want.Upcoming++
			}
		}
		if slices.Contains(document.Tags, Inbox) {
			want.NewMail++
		}
		if open && slices.Contains(document.Tags, ToDo) {
			want.ToDo++
		}
		d.Add(document)
	}
	return want
}

func TestItemsAddUpBelowAndBeyondTheLimit(t *testing.T) {
	for seed, documents := range []int{0, 40, 2000, 2600, 9000} {
		inHousehold(t, V3, func(t *testing.T, h household) {
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			lead := random.IntN(30)
			var want counter.Numbers
			h.archive.Change(func(d *Data) { want = fill(d, random, documents, lead) })
			h.add(fmt.Sprintf(`%s,"erledigtFeld":2,"vorlauf":%d`, usual, lead))
			items := h.items()
			Equal(t, "numbers", h.client.Counters().Numbers, want)
			Equal(t, "sum", sum(items), want)
			if len(items) > 2000+len(counter.Names) {
				t.Errorf("%d documents gave %d items", documents, len(items))
			}
		})
	}
}

func TestBeyondTheLimitTheNewestMailAndTheEarliestDatesAreHeld(t *testing.T) {
	forBothVersions(t, func(t *testing.T, h household) {
		h.archive.Change(func(d *Data) {
			d.Documents = nil
			for range 600 {
				d.Add(Document{Tags: []int{Inbox}})
			}
			for days := range 1600 {
				d.Add(Document{Tags: []int{ToDo}, Values: Values{Due: string(calendar.Day(Today).Add(days - 1590))}})
			}
		})
		h.add(usual + `,"erledigtFeld":2`)
		h.wantNumbers(600, 1600, 8, 1590)
		held, rest := map[string]bool{}, map[counter.Name]string{}
		for _, i := range h.items() {
			link, err := url.QueryUnescape(strings.TrimPrefix(i.Link, origin+"/documents"))
			h.Check(err)
			held[link] = true
			if strings.HasPrefix(link, "?") {
				rest[i.Counts[0]] = fmt.Sprint(i.Size, " ", link)
			}
		}
		Equal(t, "the edges", fmt.Sprint(held["/100/"], held["/101/"], held["/2100/"], held["/2101/"]),
			"false true true false")
		const open = `["NOT",["OR",[[2,"exact","true"]]]]]]&sort=custom_field_1`
		for name, want := range map[counter.Name]string{
			counter.NewMail: `100 ?tags__id__in=1`,
			counter.ToDo:    `100 ?custom_field_query=["AND",[` + open + `&tags__id__in=2&tags__id__none=3`,
			counter.Overdue: `90 ?custom_field_query=["AND",[[1,"lte","2026-03-09"],` + open + `&tags__id__none=3`,
			counter.Upcoming: `8 ?custom_field_query=["AND",[[1,"gte","2026-03-10"],[1,"lte","2026-03-17"],` +
				open + `&tags__id__none=3`,
		} {
			Equal(t, string(name), rest[name], want)
		}
	})
}
