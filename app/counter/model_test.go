package counter_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/account"
)

// listedItem is an item as the API gives it.
type listedItem struct {
	ID      string         `json:"id"`
	Source  *string        `json:"quelle"`
	Title   *string        `json:"titel"`
	Due     *calendar.Day  `json:"faellig"`
	Counts  []counter.Name `json:"zaehlt"`
	Size    int64          `json:"anzahl"`
	Actions []string       `json:"aktionen"`
}

// allItems follows the pages of a list to their end.
func allItems(c *Client, query string) (all []listedItem) {
	for path := "/api/v1/ich/posten?" + query; path != ""; {
		var page []listedItem
		reply := c.Do("GET "+path, "").Want(200)
		reply.Into(&page)
		all = append(all, page...)
		path, _, _ = strings.Cut(strings.TrimPrefix(reply.Header.Get("Link"), "<"+c.World.Base), ">")
	}
	return all
}

func set(w *World, report counter.Report) {
	w.T.Helper()
	w.Check(w.App.DB.Write(func(tx *db.Tx) error { return w.App.Counters.Set(tx, report) }))
}

// model holds what was handed over, and counts it in the plainest way.
type model struct {
	*World
	random            *rand.Rand
	anna, ben, group  *Client
	benIsIn, annaAdds bool
	reports           map[string]counter.Report
	entries           map[string]modelEntry
}

func newModel(w *World, random *rand.Rand) *model {
	m := &model{
		World: w, random: random, anna: w.Admin("anna"), ben: w.User("ben"), benIsIn: true,
		reports: map[string]counter.Report{}, entries: map[string]modelEntry{},
	}
	m.group = w.Group("Haushalt", m.anna, m.ben)
	return m
}

type modelEntry struct {
	owner db.ID
	item  counter.Item
}

func (m *model) partsOf(c *Client) []db.ID {
	switch {
	case c == m.anna, c == m.ben && m.benIsIn:
		return []db.ID{c.User.ID, m.group.User.ID}
	case c == m.group && m.annaAdds:
		return []db.ID{c.User.ID, m.anna.User.ID}
	}
	return []db.ID{c.User.ID}
}

func (m *model) numbersOf(c *Client) (sum counter.Numbers) {
	zone, err := m.App.Accounts.ZoneOf(m.App.DB, c.User.ID)
	m.Check(err)
	today, parts := calendar.DayOf(m.Now(), zone), m.partsOf(c)
	counted := map[[2]string]bool{}
	count := func(identity string, item counter.Item) {
		daysLeft := item.Due.Since(today)
		for name, counts := range map[counter.Name]bool{
			counter.NewMail:  item.Mail,
			counter.ToDo:     item.ToDo,
			counter.Upcoming: item.Due != "" && daysLeft >= 0 && daysLeft <= item.Lead,
			counter.Overdue:  item.Due != "" && daysLeft < 0,
		} {
			key := [2]string{identity, string(name)}
			if counts && !counted[key] {
				counted[key] = true
				*sum.At(name)++
			}
		}
	}
	for _, report := range m.reports {
		if slices.Contains(parts, report.UserID) {
			sum = sum.Plus(report.Numbers)
			for _, item := range report.Items {
				count(fmt.Sprint(report.Address, item.ID), item)
			}
		}
	}
	for id, entry := range m.entries {
		if slices.Contains(parts, entry.owner) {
			count(id, entry.item)
		}
	}
	return sum
}

func (m *model) randomItem(id int) counter.Item {
	item := counter.Item{
		ID: int64(id), Mail: m.random.IntN(2) == 0, ToDo: m.random.IntN(2) == 0, Lead: m.random.IntN(6),
	}
	if m.random.IntN(3) > 0 || !item.Mail && !item.ToDo {
		item.Due = calendar.DayOf(m.Now(), time.UTC).Add(m.random.IntN(10) - 3)
	}
	return item
}

func (m *model) readSource() {
	source := m.random.IntN(6)
	owner := []*Client{m.anna, m.ben, m.group}[source%3]
	report := counter.Report{UserID: owner.User.ID, Source: strconv.Itoa(100 + source)}
	if m.random.IntN(3) == 0 {
		*report.Numbers.At(counter.Names[m.random.IntN(4)]) = m.random.Int64N(4)
	}
	report.Address = []string{"", "http://a.lan", "http://a.lan", "http://b.lan"}[m.random.IntN(4)]
	for id := 1; id <= 6 && report.Address != ""; id++ {
		if m.random.IntN(2) == 0 {
			report.Items = append(report.Items, m.randomItem(id))
		}
	}
	m.reports[report.Source] = report
	set(m.World, report)
}

func (m *model) writeEntry() {
	id := strconv.Itoa(m.random.IntN(6))
	e, kind, group := modelEntry{m.anna.User.ID, m.randomItem(1)}, "frist", ""
	if m.random.IntN(2) == 0 {
		e.owner, group = m.group.User.ID, m.group.User.ID.String()
	}
	switch {
	case e.item.Mail:
		kind, e.item.ToDo = "post", false
	case e.item.ToDo:
		kind = "aufgabe"
	}
	done := m.random.IntN(4) == 0
	m.anna.Do("PUT ich/eintraege/"+id, fmt.Sprintf(
		`{"titel":"x","art":%q,"faellig":%q,"vorlauf":%d,"gruppe":%q,"erledigt":%t}`,
		kind, e.item.Due, e.item.Lead, group, done))
	m.entries[id] = e
	if done {
		delete(m.entries, id)
	}
}

func (m *model) step() {
	switch m.random.IntN(12) {
	case 0:
		m.annaAdds = !m.annaAdds
		m.anna.CountIn(m.group, m.annaAdds)
	case 1:
		m.benIsIn = !m.benIsIn
		members := map[bool]string{true: `["anna","ben"]`, false: `["anna"]`}[m.benIsIn]
		m.anna.Do("PATCH werkbank/gruppen/"+m.group.User.ID.String(), `{"mitglieder":`+members+`}`).Want(200)
	case 2:
		zone := []string{"", "Pacific/Auckland", "America/Los_Angeles"}[m.random.IntN(3)]
		m.Check(m.App.Accounts.SetProfile(m.ben.User.ID, account.Profile{Zone: zone}))
	case 3, 4: // the write meets a day that has not been counted yet
		m.SetClock(m.Now().Add(time.Duration(m.random.IntN(50)-10) * time.Hour))
		m.readSource()
		m.Sleep(time.Minute)
	case 5, 6, 7:
		m.writeEntry()
	default:
		m.readSource()
	}
}

func TestTheItemsAddUpToTheNumbersOfAModel(t *testing.T) {
	for seed := range uint64(3) {
		Run(t, func(t *testing.T, w *World) {
			m := newModel(w, rand.New(rand.NewPCG(seed, 14)))
			for step := range 120 {
				m.step()
				for _, c := range []*Client{m.anna, m.ben, m.group} {
					what := fmt.Sprintf("seed %d, step %d, %s", seed, step, c.User.Name)
					want := m.numbersOf(c)
					Equal(t, what+": numbers", c.Counters().Numbers, want)
					Equal(t, what+": items", sumOf(t, allItems(c, "limit=7")), want)
					name := counter.Names[step%4]
					behindTile := sumOf(t, allItems(c, "zahl="+string(name)))
					Equal(t, what+": "+string(name), behindTile.Get(name), want.Get(name))
				}
			}
		})
	}
}

// sumOf also fails if an id is there twice, or something overdue follows anything else.
func sumOf(t *testing.T, items []listedItem) (sum counter.Numbers) {
	t.Helper()
	seen, pastOverdue := map[string]bool{}, false
	for _, item := range items {
		overdue := slices.Contains(item.Counts, counter.Overdue)
		if seen[item.ID] || overdue && pastOverdue {
			t.Fatalf("%s is out of place in %+v", item.ID, items)
		}
		seen[item.ID], pastOverdue = true, !overdue
		for _, name := range item.Counts {
			*sum.At(name) += item.Size
		}
	}
	return sum
}
