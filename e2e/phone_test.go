//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/e2e/harness"
)

// ntfyServer is the real one, on loopback.
type ntfyServer struct {
	t *testing.T
	// token is Anna's, who may use every topic.
	url, token string
}

// startNtfy starts a server that gives everyone else the access "read-write" or "deny-all".
func startNtfy(t *testing.T, access string, more ...string) ntfyServer {
	program := harness.Program(t, "ntfy", "micromamba install -c conda-forge ntfy")
	address, folder := harness.FreeAddress(t), t.TempDir()
	config := filepath.Join(folder, "server.yml")
	const settings = "listen-http: %q\nauth-file: %q\nauth-default-access: %s\nvisitor-request-limit-burst: 100000\n"
	text := fmt.Appendf(nil, settings, address, filepath.Join(folder, "users.db"), access)
	harness.Check(t, os.WriteFile(config, append(text, strings.Join(more, "\n")...), 0o600))
	ntfy := func(args ...string) *exec.Cmd {
		cmd := exec.Command(program, args...)
		cmd.Env = []string{"NTFY_CONFIG_FILE=" + config, "NTFY_PASSWORD=" + receiverPassword}
		return cmd
	}
	harness.Start(t, ntfy("serve")).WaitForPort(address)
	harness.Check(t, ntfy("user", "add", "--role=admin", "anna").Run())
	token := harness.Start(t, ntfy("token", "add", "anna")).WaitFor(`tk_\w{29}`)
	return ntfyServer{t, "http://" + address, token}
}

// shown is a message as a phone gets it. The usual priority is left out, and so 0.
type shown struct {
	Title, Message, Click string
	Priority              int
}

// wantMessage waits for the nth message of a topic, counted from 1, which must be its last.
func (s ntfyServer) wantMessage(topic string, n int, want shown) {
	s.t.Helper()
	var all []shown
	harness.Eventually(s.t, want.Message, func() bool {
		address := s.url + "/" + topic + "/json?poll=1"
		_, lines := harness.Fetch(s.t, http.MethodGet, address, "", "Authorization", "Bearer "+s.token)
		all = nil
		for line := range strings.Lines(lines) {
			var message shown
			harness.Check(s.t, json.Unmarshal([]byte(line), &message))
			all = append(all, message)
		}
		return len(all) >= n
	})
	if len(all) != n || all[n-1] != want {
		s.t.Fatalf("ntfy has %+v, want %+v as number %d", all, want, n)
	}
}

// zoneAtNoon is one in which neither midnight nor quiet hours come near while a test runs.
func zoneAtNoon(t *testing.T) *time.Location {
	zone, err := time.LoadLocation(fmt.Sprintf("Etc/GMT%+d", time.Now().UTC().Hour()-12))
	harness.Check(t, err)
	return zone
}

func TestNtfyShowsNewsANoticeAndTheSummary(t *testing.T) {
	t.Parallel()
	const public = "https://zaehlwerk.example.org"
	zone, ntfy := zoneAtNoon(t), startNtfy(t, "deny-all")
	anna := harness.Serve(t, "ZAEHLWERK_DEBOUNCE=100ms", "ZAEHLWERK_SPACING=100ms", "ZAEHLWERK_URL="+public,
		"TZ="+zone.String()).AddUser("anna", true)
	anna.Call("POST ich/eintraege",
		fmt.Sprintf(`{"art":"frist","titel":"Kfz-Steuer","faellig":%q}`, calendar.DayOf(time.Now(), zone)), nil)
	phone := addReceiver(anna,
		fmt.Sprintf(`{"empfaenger":"ntfy","url":"%s/post/json","zahlen":["neuePost"]}`, ntfy.url))
	phone.probe(t, "HTTP 403")
	phone.edit(fmt.Sprintf(`{"zugang":{"token":%q}}`, ntfy.token))
	ntfy.wantMessage("post", 1, shown{"Zählwerk", "Du hast 1 anstehende Frist.", public + "/", 0})

	anna.Call("PUT ich/zahlen/test", `{"neuePost":2}`, nil)
	const news = "2 neue Dokumente – insgesamt hast du 2 Dokumente im Eingang und 1 anstehende Frist."
	ntfy.wantMessage("post", 2, shown{"Zählwerk", news, public + "/?zahl=neuePost", 0})

	anna.Call("POST ich/alarme", `{"name":"Zu viel","zaehler":"zuErledigen","schwelle":3}`, nil)
	anna.Call("PUT ich/zahlen/test", `{"neuePost":2,"zuErledigen":3}`, nil)
	const notice = "Alarm: „Zu erledigen“ hat die Schwelle 3 erreicht. " +
		"Du hast 2 neue Dokumente, 3 offene Aufgaben und 1 anstehende Frist."
	ntfy.wantMessage("post", 3, shown{"Zählwerk", notice, public + "/?zahl=zuErledigen", 0})

	at := time.Now().Add(65 * time.Second).Truncate(time.Minute) // the next minute that is safely ahead
	phone.edit(fmt.Sprintf(`{"uebersicht":%q}`, calendar.TimeOf(at, zone)))
	time.Sleep(time.Until(at))
	const summary = "1 Frist ist heute fällig und 2 Dokumente warten."
	ntfy.wantMessage("post", 4, shown{"Zählwerk: Tagesübersicht", summary, public + "/", 4})

	phone.edit(fmt.Sprintf(`{"url":"%s/elsewhere/post"}`, ntfy.url)) // ntfy answers 200, for the topic "elsewhere"
	phone.probe(t, "nicht bestätigt")
}

func TestNtfysDailyQuotaIsNamed(t *testing.T) {
	t.Parallel()
	ntfy := startNtfy(t, "read-write", "visitor-message-daily-limit: 1")
	anna := harness.Serve(t).AddUser("anna", true)
	phone := addReceiver(anna, fmt.Sprintf(`{"empfaenger":"ntfy","url":"%s/post"}`, ntfy.url))
	ntfy.wantMessage("post", 1, shown{Title: "Zählwerk", Message: "Bei dir ist nichts offen.", Click: anna.URL + "/"})
	phone.probe(t, "Tageskontingent")
}

func TestANewMemberSubscribesWithOneTapByAnAdmin(t *testing.T) {
	t.Parallel()
	ntfy := startNtfy(t, "read-write")
	server := harness.Serve(t, "ZAEHLWERK_SPACING=100ms")
	server.AddUser("Anna", true)
	anna, ben := harness.NewBrowser(t, "de"), harness.NewBrowser(t, "de")
	anna.SignIn(server, "Anna")
	anna.Open(server.Site + "/werkbank/benutzer")
	anna.Fill("Name", "Ben")
	anna.Click("Einladen")
	ben.Open(anna.Text("#secret"))
	ben.Fill("Neues Passwort", harness.Password)
	ben.Click("Passwort festlegen")
	ben.Open(server.Site + "/profil")
	ben.Fill("Zeitzone", zoneAtNoon(t).String())
	ben.Click("Speichern")

	ben.Click("Erinnerungen")
	ben.Click("Handy hinzufügen")
	ben.Inspect("phone-form")
	ben.Fill("Adresse", ntfy.url+"/app")
	ben.Click("Speichern")
	ben.Click("Um Freigabe bitten")
	ben.Inspect("phone-subscribe")
	topic := ben.Text("#ntfy-topic")
	link := "ntfy://" + strings.TrimPrefix(ntfy.url, "http://") + "/" + topic + "?secure=false"
	got := [3]string{
		ben.Text("#ntfy-server"), ben.ReadQRCode(),
		harness.Eval[string](ben, `document.querySelector("a[href^=ntfy]").href`),
	}
	if want := [3]string{ntfy.url, link, link}; got != want {
		t.Fatalf("server, code and link are %q, want %q", got, want)
	}

	anna.Open(server.Site)
	anna.Click("Freigeben")
	ntfy.wantMessage(topic, 1, shown{
		Title: "Zählwerk", Message: "Deine Anfrage wurde freigegeben. Bei dir ist nichts offen.",
		Click: server.Site + "/profil/benachrichtigungen",
	})
	ben.Click("Erinnerungen")
	ben.See("Klingelt sofort bei: Neue Post. Tagesübersicht um 07:30. Ruhe von 22:00 bis 07:00.")
	ben.Inspect("phone-card")
	ben.Click("Details")
	ben.Click("Bearbeiten")
	ben.Inspect("phone-edit")
	ben.Fill("Tagesübersicht um", "6.45")
	ben.Click("Speichern")
	ben.See("06:45 liegt in der Ruhezeit")
}
