package backup_test

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"filippo.io/age"

	"zaehlwerk/app"
	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/config"
	"zaehlwerk/app/transport/signature"
	"zaehlwerk/backup"
)

// sheet is the key pair that the tests' backups are made for.
var sheet = must(age.GenerateX25519Identity())

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sheetSecret() backup.Secret { return must(backup.Identity(sheet.String())) }

// household is a world after [World.MoveIn].
type household struct {
	*World
	anna     *Client
	receiver *Receiver
	hook     Hook
}

func inHousehold(t *testing.T, test func(t *testing.T, h household), configure ...func(*config.Flags)) {
	t.Helper()
	Run(t, func(t *testing.T, w *World) {
		h := household{World: w}
		h.anna, h.receiver, h.hook = w.MoveIn()
		test(t, h)
	}, configure...)
}

// onNewMachine stops the household's instance for good, and gives it an empty data folder.
func (h household) onNewMachine() {
	h.Stop()
	h.Flags.Data = h.T.TempDir()
}

// onNewMachineWith moves the household there, as through the first-start link.
func (h household) onNewMachineWith(file []byte) {
	h.onNewMachine()
	h.Start()
	h.restore(file, false)
	h.Sleep(2 * time.Second)
}

// failOnce leaves a message waiting, and returns the attempt that failed.
func (h household) failOnce() Arrival {
	h.receiver.Answer(Status(http.StatusInternalServerError))
	h.anna.Push(1)
	h.Sleep(3 * time.Second)
	h.receiver.Answer(nil)
	return h.receiver.One()
}

func (h household) backUp() []byte {
	h.T.Helper()
	var file bytes.Buffer
	h.Check(h.App.Backups.Create(context.Background(), "anna", &file, sheet.Recipient()))
	return file.Bytes()
}

// restore goes the page's way, and returns the safety copy.
func (h household) restore(file []byte, resend bool) string {
	h.T.Helper()
	return h.restoreWith(file, sheetSecret(), backup.Choices{Resend: resend})
}

func (h household) restoreWith(file []byte, secret backup.Secret, how backup.Choices) string {
	h.T.Helper()
	token, err := h.App.Backups.Stage(context.Background(), bytes.NewReader(file), secret)
	h.Check(err)
	defer h.App.Backups.Unstage(token)
	safetyCopy, err := h.App.Backups.Restore(context.Background(), "anna", must(h.App.Backups.Staged(token)), how)
	h.Check(err)
	h.Sleep(0)
	return safetyCopy
}

// whileStopped goes the command line's way.
func (h household) whileStopped(fn func(app.Stopped) error) error {
	return app.WhileStopped(must(h.Flags.Parse()), h.Options(), fn)
}

func (h household) restoreStopped(file []byte) (kept string) {
	h.T.Helper()
	return h.restoreStoppedWith(file, backup.Choices{})
}

func (h household) restoreStoppedWith(file []byte, how backup.Choices) (kept string) {
	h.T.Helper()
	h.Check(h.whileStopped(func(data app.Stopped) error {
		unpacked, err := data.Unpack(context.Background(), bytes.NewReader(file), sheetSecret())
		if err == nil {
			kept, err = data.Restore(context.Background(), unpacked, how)
		}
		return err
	}))
	return kept
}

func (h household) addEntry(title string) {
	h.T.Helper()
	h.anna.Do("POST ich/eintraege", `{"art":"frist","faellig":"2030-01-01","titel":"`+title+`"}`).
		Want(http.StatusCreated)
}

func (h household) titles() string {
	return strings.Join(must(db.All(h.App.DB, db.Column[string], `SELECT title FROM entries ORDER BY seq`)), ", ")
}

func (h household) wantSigned(arrival Arrival) {
	h.T.Helper()
	h.Check(signature.Verify(h.hook.Secret, arrival.Header, []byte(arrival.Body), arrival.At))
}

// wantDelivery checks that a change still arrives under the webhook's first secret.
func (h household) wantDelivery() {
	h.T.Helper()
	h.Sleep(time.Minute)
	h.receiver.Take()
	h.anna.Push(int(h.anna.Counters().NewMail) + 1)
	h.Sleep(time.Minute)
	h.wantSigned(h.receiver.One())
}

func (h household) newest() backup.File { return h.App.Backups.Files()[0] }

func (h household) read(file backup.File) []byte {
	r := must(file.Open())
	defer func() { h.Check(r.Close()) }()
	return must(io.ReadAll(r))
}

// count returns how many stored backups are of a kind.
func (h household) count(kind backup.Kind) (n int) {
	for _, file := range h.App.Backups.Files() {
		if file.Kind == kind {
			n++
		}
	}
	return n
}

func wantIn(t testing.TB, what, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%s lacks %q: %s", what, part, text)
	}
}

func wantNotIn(t testing.TB, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%s holds %q", what, part)
		}
	}
}

func wantFault(t testing.TB, err error, key string) {
	t.Helper()
	if err == nil || fault.Of(err).Message.Key != key {
		t.Errorf("got the error %v, want %s", err, key)
	}
}
