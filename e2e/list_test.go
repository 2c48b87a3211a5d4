//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/e2e/harness"
)

// listUser keeps a list through the API, as another device would.
type listUser struct {
	harness.Client
}

type listEntry struct {
	ID    string `json:"id"`
	Title string `json:"titel"`
	Due   string `json:"faellig"`
	Done  bool   `json:"erledigt"`
}

func (u listUser) add(id, kind, title, due string) {
	u.Call("PUT ich/eintraege/"+id, fmt.Sprintf(`{"art":%q,"titel":%q,"faellig":%q}`, kind, title, due), nil)
}

// addTasks adds "Aufgabe 1" and so on, under their numbers as ids.
func (u listUser) addTasks(count int) {
	for n := 1; n <= count; n++ {
		u.add(fmt.Sprint(n), "aufgabe", fmt.Sprint("Aufgabe ", n), "")
	}
}

func (u listUser) entries() (entries []listEntry) {
	u.Call("GET ich/eintraege", "", &entries)
	return entries
}

func (u listUser) doneTitles() string {
	var titles []string
	for _, entry := range u.entries() {
		if entry.Done {
			titles = append(titles, entry.Title)
		}
	}
	return fmt.Sprint(titles)
}

func (u listUser) deleteAll() {
	for _, entry := range u.entries() {
		u.Call("DELETE ich/eintraege/"+entry.ID, "", nil)
	}
}

// today is the day in the zone of [harness.Serve], which need not be this machine's.
func today() calendar.Day {
	berlin, err := calendar.ParseZone("", "Europe/Berlin")
	if err != nil {
		panic(err)
	}
	return calendar.DayOf(time.Now(), berlin)
}

func daysFromNow(days int) string { return string(today().Add(days)) }

func wantSame[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestTwoTapsLeadFromTheRedTileToANewNumberInNodeRED(t *testing.T) {
	t.Parallel()
	server := harness.Serve(t, "ZAEHLWERK_DEBOUNCE=100ms", "ZAEHLWERK_SPACING=1s")
	anna, nodeRED := listUser{server.AddUser("Anna", true)}, harness.StartNodeRED(t)
	anna.add("steuer", "frist", "Kfz-Steuer", daysFromNow(-5))
	anna.add("strom", "frist", "Stromabschlag", daysFromNow(-3))
	anna.add("brief", "post", "Brief von der Krankenkasse", "")
	var hook struct {
		ID     string `json:"id"`
		Secret string `json:"geheimnis"`
	}
	anna.Call("POST ich/webhooks", fmt.Sprintf(`{"url":"%s/zaehlwerk","aktiv":false}`, nodeRED.URL), &hook)
	nodeRED.Deploy(anna.Call("GET ich/webhooks/"+hook.ID+"/vorlage", "", nil), hook.Secret)
	anna.Call("PATCH ich/webhooks/"+hook.ID, `{"aktiv":true}`, nil)
	nodeREDGot := func(overdue ...string) {
		t.Helper()
		harness.Eventually(t, fmt.Sprint("Node-RED to get ", overdue), func() bool {
			return slices.Equal(nodeRED.Debugged("Überfällig"), overdue)
		})
	}
	nodeREDGot("2")

	b := harness.NewBrowser(t, "de")
	b.SignIn(server, "Anna")
	b.Click("Überfällig")
	wantSame(t, "rows behind the tile", harness.Eval[int](b, `document.querySelectorAll("[data-row]").length`), 2)
	const smallPhone = 500 // what its browser leaves of the screen
	bottom := harness.Eval[float64](b, `document.querySelector("[data-row]").getBoundingClientRect().bottom + scrollY`)
	if bottom > smallPhone {
		t.Errorf("the first row ends at %v, so it takes scrolling to", bottom)
	}
	b.Tap("„Kfz-Steuer“ abhaken")
	b.See("Überfällig 1")
	wantSame(t, "struck through", b.Text("[data-state=done] .title"), "Kfz-Steuer")
	nodeREDGot("2", "1")
	b.Inspect("list-ticked")

	b.Tap("Rückgängig")
	b.See("Überfällig 2")
	nodeREDGot("2", "1", "2")

	b.Tap("Mehr zu „Stromabschlag“")
	b.Click("Frist ändern")
	b.Type("Neue Frist", "morgen")
	b.Enter()
	b.Click("Ja: Frist ändern")
	b.See("Anstehend 1 Überfällig 1")
	nodeREDGot("2", "1", "2", "1")
}
