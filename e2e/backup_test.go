//go:build e2e

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"filippo.io/age"

	"zaehlwerk/app/transport/signature"
	"zaehlwerk/e2e/harness"
)

// doomed is a server with a message that waits, because its receiver is down.
type doomed struct {
	*harness.Server
	anna     harness.Client
	secret   signature.Secret
	down     atomic.Bool
	arrivals chan signedMessage
	waiting  signedMessage
}

type signedMessage struct {
	ID     string
	header http.Header
	body   []byte
}

func newDoomed(t *testing.T, settings ...string) *doomed {
	settings = append(settings, "ZAEHLWERK_DEBOUNCE=10ms", "ZAEHLWERK_SPACING=10ms", "ZAEHLWERK_RETRY_DELAYS=1h")
	d := &doomed{Server: harness.Serve(t, settings...)}
	d.anna, d.arrivals = d.AddUser("anna", true), make(chan signedMessage, 100)
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if d.down.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		message := signedMessage{header: r.Header}
		message.body, _ = io.ReadAll(r.Body) // a cut body fails its signature
		_ = json.Unmarshal(message.body, &message)
		d.arrivals <- message
	}))
	t.Cleanup(receiver.Close)
	var hook struct{ Geheimnis signature.Secret }
	d.anna.Call("POST ich/webhooks", fmt.Sprintf(`{"name":"Flur","url":%q}`, receiver.URL), &hook)
	d.secret = hook.Geheimnis
	d.next(t)
	d.down.Store(true)
	d.anna.Call("PUT ich/zahlen/scanner", `{"neuePost":3}`, nil)
	d.waiting = d.next(t)
	return d
}

func (d *doomed) next(t *testing.T) signedMessage {
	t.Helper()
	harness.Eventually(t, "a message", func() bool { return len(d.arrivals) > 0 })
	message := <-d.arrivals
	harness.Check(t, signature.Verify(d.secret, message.header, message.body, time.Now()))
	return message
}

// loseAndRestore destroys the server, and restores a file on an empty one.
func (d *doomed) loseAndRestore(t *testing.T, b *harness.Browser, file, secret string) {
	t.Helper()
	d.Kill()
	harness.Check(t, os.RemoveAll(d.Data))
	d.down.Store(false)

	fresh := harness.Serve(t, "ZAEHLWERK_SPACING=10ms")
	b.Open(fresh.SetupLink())
	b.Click("Oder eine Sicherung einspielen")
	b.Fill("Passphrase oder Schlüssel", "ganz falsch geraten")
	b.Upload("Datei", file)
	b.Click("Prüfen")
	b.See("Passphrase")
	b.Text("[role=alert]")
	b.Fill("Passphrase oder Schlüssel", secret)
	b.Upload("Datei", file)
	b.Click("Prüfen")
	b.See("anna: werkbank")
	b.See("ZAEHLWERK_RETRY_DELAYS Damals: 1h")
	b.Inspect("upkeep-foreign")
	b.Fill("Als Ersatz", "ja")
	b.Click("Sicherung einspielen")
	b.See("Die Sicherung ist eingespielt")
	b.See("noch auf das alte Gerät")
	b.Inspect("upkeep-restored")

	if got := d.next(t); got.ID != d.waiting.ID || string(got.body) != string(d.waiting.body) {
		t.Errorf("the receiver got %s, want the waiting message %s", got.body, d.waiting.body)
	}
	if got := d.next(t); got.ID == d.waiting.ID {
		t.Errorf("the current numbers came under the old id %s", got.ID)
	}
	b.SignIn(fresh, "anna")
	b.See("Neue Post 3")
}

func TestADownloadedBackupBringsAWaitingMessageToANewMachine(t *testing.T) {
	t.Parallel()
	const passphrase = "grüne Gießkanne im Flur"
	d, b := newDoomed(t), harness.NewBrowser(t, "de")
	b.SignIn(d.Server, "anna")
	b.Open(d.Site + "/werkbank/wartung")
	b.Click("Sicherung herunterladen")
	b.Click("Herunterladen")
	b.Text("[role=alert]")
	b.Fill("Neue Passphrase", passphrase)
	b.Fill("Passphrase wiederholen", passphrase)
	b.Fill("Dein Passwort", harness.Password)
	b.Inspect("upkeep")
	file := b.Download("Herunterladen")
	b.Await("bei deinen Downloads")
	left := harness.Eval[string](b, `[...document.querySelectorAll("[type=password], [role=alert]")]
		.map((element) => element.value ?? element.textContent).join("")`)
	if left != "" {
		t.Errorf("after the download, the page still holds %q", left)
	}
	d.loseAndRestore(t, b, file, passphrase)
}

func TestTheMaintenancePageGoesAwayByItself(t *testing.T) {
	t.Parallel()
	server, b := harness.Serve(t), harness.NewBrowser(t, "de")
	anna := server.AddUser("anna", true)
	server.AddUser("ben", false)
	b.SignIn(server, "ben")
	anna.Call("PUT werkbank/wartung", `{"aktiv":true}`, nil)
	b.Open(server.Site + "/profil")
	b.See("Gleich wieder da")
	b.Inspect("resting")
	anna.Call("PUT werkbank/wartung", `{"aktiv":false}`, nil)
	b.Await("Vollexport")
}

func TestTheDailyBackupAndThePrintedSheetAreEnough(t *testing.T) {
	t.Parallel()
	stick := t.TempDir()
	d, b := newDoomed(t, "ZAEHLWERK_BACKUP_DIR="+stick), harness.NewBrowser(t, "de")
	b.SignIn(d.Server, "anna")
	b.Open(d.Site + "/werkbank/wartung")
	b.Click("Tägliche Sicherung einrichten")
	b.Fill("Dein Passwort", harness.Password)
	b.Click("Weiter")
	b.Inspect("upkeep-sheet")
	copied := harness.Eval[string](b,
		`getSelection().selectAllChildren(document.getElementById("secret")); getSelection().toString()`)
	b.Click("Ich habe das Blatt")
	b.Fill("Die letzten drei Gruppen", copied[len(copied)-13:])
	b.Inspect("upkeep-sheet-proof")
	b.Click("Einschalten")
	b.Await("Zuletzt gesichert")

	b.See("Abgelegte Sicherungen")
	b.Inspect("upkeep-daily")
	b.Click("Einspielen")
	b.Fill("Passphrase oder Schlüssel", copied)
	b.Inspect("upkeep-stored")
	b.Click("Prüfen")
	b.Inspect("upkeep-preview")
	b.Click("Abbrechen")

	files, err := filepath.Glob(filepath.Join(stick, "*.tar.age"))
	if err != nil || len(files) != 1 {
		t.Fatalf("the folder holds %v (%v), want one backup", files, err)
	}
	openWithStockTools(t, files[0], copied)
	typed := strings.ToLower(regexp.MustCompile(`.{5}`).ReplaceAllString(copied, "$0 "))
	d.loseAndRestore(t, b, files[0], typed)
}

func TestAnOwnKeyIsShownOnceAndAgainAfterARestoreWithoutIt(t *testing.T) {
	t.Parallel()
	const passphrase = "grüne Gießkanne"
	own, err := age.GenerateX25519Identity()
	harness.Check(t, err)
	d, b := newDoomed(t), harness.NewBrowser(t, "de")
	prove := func() {
		b.Fill("Dein Passwort", harness.Password)
		b.Click("Weiter")
		b.Fill("Geheimer Schlüssel", own.String())
		b.Inspect("upkeep-own-key")
		b.Click("Einschalten")
		b.See("Der neue Schlüssel gilt ab jetzt")
	}
	b.SignIn(d.Server, "anna")
	b.Open(d.Site + "/werkbank/wartung")
	b.Click("Tägliche Sicherung einrichten")
	b.Click("Ich habe schon einen age-Schlüssel")
	b.Fill("Öffentlicher Schlüssel", own.Recipient().String())
	prove()

	file := filepath.Join(t.TempDir(), "home.tar.age")
	d.Run(passphrase, "backup", "create", file, "--passphrase-stdin")
	d.loseAndRestore(t, b, file, passphrase)
	b.Open(harness.Eval[string](b, `new URL("werkbank/wartung", location).href`))
	b.Await("Schlüssel ungeprüft")
	b.Inspect("upkeep-unproven")
	prove()
}

// openWithStockTools does what the manual gives for a world without Zählwerk's
// restore: age and tar alone must make a data folder that a server starts on.
func openWithStockTools(t *testing.T, file, key string) {
	t.Helper()
	data, identity := t.TempDir(), filepath.Join(t.TempDir(), "sheet.txt")
	harness.Check(t, os.WriteFile(identity, []byte(key), 0o600))
	script := exec.Command("sh", "-c", `"$0" -d -i "$1" "$2" | tar -xv -C "$3"`,
		harness.Program(t, "age", "apt-get install age"), identity, file, data)
	listed, err := script.CombinedOutput()
	if err != nil || strings.Join(strings.Fields(string(listed)), " ") != "manifest.json key.txt zaehlwerk.db" {
		t.Fatalf("age and tar say: %s (%v)", listed, err)
	}
	users, err := exec.Command(harness.Binary(t), "user", "list", "--data", data).CombinedOutput()
	if err != nil || !strings.HasPrefix(string(users), "anna") {
		t.Errorf("the unpacked folder has the users %q (%v)", users, err)
	}
}

// restartWithout blanks the sector of the database that holds a text.
func restartWithout(t *testing.T, server *harness.Server, text string) {
	t.Helper()
	const sector = 512
	harness.Check(t, server.Stop())
	path := filepath.Join(server.Data, "zaehlwerk.db")
	database, err := os.ReadFile(path)
	harness.Check(t, err)
	at := bytes.Index(database, []byte(text)) / sector * sector
	clear(database[at : at+sector])
	harness.Check(t, os.WriteFile(path, database, 0o600))
	server.Start()
}

func TestAnAdminRestoresADamagedDatabaseInTheBrowser(t *testing.T) {
	t.Parallel()
	server, b := harness.Serve(t), harness.NewBrowser(t, "de")
	anna := server.AddUser("anna", true)
	anna.Call("POST ich/eintraege", `{"art":"post","titel":"Brief vom Finanzamt"}`, nil)
	b.SignIn(server, "anna")
	b.Open(server.Site + "/werkbank/wartung")
	b.Click("Jetzt sichern")
	b.See("Gesichert")
	restartWithout(t, server, "Brief vom Finanzamt")

	b.Open(server.Site + "/")
	b.See("Die Datenbank ist beschädigt")
	b.Inspect("damage-overview")
	b.Open(server.Site + "/werkbank/wartung")
	b.Inspect("damage")
	b.Click("Prüfen")
	b.Fill("Dein Passwort", harness.Password)
	b.Click("Sicherung einspielen")
	b.See("Die beschädigte Datenbank liegt jetzt hier")
	b.Inspect("damage-restored")
	b.SignIn(server, "anna")
	b.See("Brief vom Finanzamt")
}
