//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"testing"

	"zaehlwerk/e2e/harness"
)

// This also takes the manual's pictures: SCREENSHOTS=$PWD/docs go test -tags e2e -count=1 ./e2e -run TestTheDemo
func TestTheDemoHasAListAPhoneAndADisplay(t *testing.T) {
	t.Parallel()
	command := exec.Command(harness.Binary(t), "demo", "--listen", "127.0.0.1:0")
	command.Env = []string{"TMPDIR=" + t.TempDir(), "TZ=Europe/Berlin"}
	demo := harness.Start(t, command)
	list, password := demo.WaitFor(`List: +(\S+)`), demo.WaitFor(`password (\w+)`)
	phone, display := demo.WaitFor(`Phone: +(\S+)`), demo.WaitFor(`Display: +(\S+)`)
	b := harness.NewBrowser(t, "de")

	b.Open(display)
	b.See("Neue Post 23 Zu erledigen 3 Anstehend 2 Überfällig 1 Anna 1 Zu erledigen 1 Anstehend Ben 1 Zu erledigen")
	b.Picture("display", 512, 300, "dark")

	b.Open(phone)
	b.Await("23 Dokumente")
	if os.Getenv("SCREENSHOTS") != "" { // only the picture is worth the wait for a full minute
		b.Await("morgen fällig")
	}
	b.Picture("phone", 375, 740, "light")

	b.Open(list)
	b.Fill("Name", "Anna")
	b.Fill("Passw", password)
	b.Enter()
	b.See("Handyvertrag kündigen")
	b.Picture("list", 375, 740, "light")
	b.Tap("„Kfz-Steuer überweisen“ abhaken")
	b.See("Überfällig 0")
	b.Open(display)
	b.See("Überfällig 0")
}
