//go:build e2e

package e2e

import (
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"zaehlwerk/e2e/harness"
)

// This also takes the manual's pictures: SCREENSHOTS=$PWD/docs go test -tags e2e -count=1 ./e2e -run TestTheDemo
func TestTheDemoHasAListWithALetterAPhoneADisplayAndACalendar(t *testing.T) {
	t.Parallel()
	command := exec.Command(harness.Binary(t), "demo", "--listen", "127.0.0.1:0")
	command.Env = []string{"TMPDIR=" + t.TempDir(), "TZ=Europe/Berlin"}
	demo := harness.Start(t, command)
	list, password := demo.WaitFor(`List: +(\S+)`), demo.WaitFor(`password (\w+)`)
	phone, display := demo.WaitFor(`Phone: +(\S+)`), demo.WaitFor(`Display: +(\S+)`)
	b := harness.NewBrowser(t, "de")

	b.Open(display)
	b.See("Neue Post 25 Zu erledigen 2 Anstehend 1 Überfällig 1 Anna 1 Zu erledigen Ben 1 Zu erledigen")
	b.Picture("display", 512, 300, "dark")

	b.Open(phone)
	b.Await("25 Dokumente")
	if os.Getenv("SCREENSHOTS") != "" { // only the picture is worth the wait for a full minute
		b.Await("morgen fällig")
	}
	b.Picture("phone", 375, 740, "light")

	b.Open(list)
	b.Fill("Name", "Anna")
	b.Fill("Passw", password)
	b.Enter()
	b.See("Jahresabrechnung Strom Haushalt Stadtwerke Frist erkannt")
	b.Picture("list", 375, 740, "light")
	b.Tap("Übernehmen")
	b.See("Anstehend 2")
	_, events := harness.Fetch(t, http.MethodGet, demo.WaitFor(`Calendar: +(\S+)`), "")
	if !strings.Contains(events, "Jahresabrechnung Strom") {
		t.Errorf("the calendar lacks the letter:\n%s", events)
	}
	b.Tap("Rückgängig")
	b.See("Anstehend 1")
	b.Tap("„Elternbrief“ abhaken")
	b.See("Neue Post 24")
	b.Tap("„Kfz-Steuer“ abhaken")
	b.See("Überfällig 0")
	b.Open(display)
	b.See("Überfällig 0")
	b.Open(list + "?erledigt=1")
	b.See("Miete")
	if said := demo.Output(); strings.Contains(said, "WARN") || strings.Contains(said, "ERROR") {
		t.Errorf("the demo complains:\n%s", said)
	}
}
