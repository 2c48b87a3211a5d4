//go:build e2e

package e2e

import (
	"debug/elf"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"zaehlwerk/e2e/harness"
)

func TestTheArchiveInstallsAndDelivers(t *testing.T) {
	t.Parallel()
	const release = "zaehlwerk_1.2.3_linux_amd64"
	dist := t.TempDir()
	outputIn(t, harness.InRepo(""), "make", "dist", "ARCHES=amd64", "VERSION=1.2.3", "DIST="+dist)
	outputIn(t, dist, "sha256sum", "--check", "SHA256SUMS")
	outputIn(t, dist, "tar", "-xzf", release+".tar.gz")

	binary := filepath.Join(dist, release, "zaehlwerk")
	if got := outputIn(t, dist, binary, "version"); got != "zaehlwerk 1.2.3" {
		t.Errorf("the binary calls itself %q", got)
	}
	program, err := elf.Open(binary)
	harness.Check(t, err)
	if slices.ContainsFunc(program.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
		t.Error("the binary is not static")
	}
	harness.Check(t, program.Close())
	unit, err := os.ReadFile(binary + ".service")
	harness.Check(t, err)
	if !strings.Contains(string(unit), "ExecStart=/usr/local/bin/zaehlwerk serve\n") {
		t.Errorf("the unit does not start the binary where the manual puts it:\n%s", unit)
	}
	deliverWith(t, binary)
}

// deliverWith has a binary send a message to its own verifying receiver, from
// an empty folder and with an empty environment.
func deliverWith(t *testing.T, binary string) {
	t.Helper()
	home, address, target := t.TempDir(), harness.FreeAddress(t), harness.FreeAddress(t)
	start := func(args ...string) *harness.Process {
		cmd := exec.Command(binary, args...)
		cmd.Dir, cmd.Env = home, []string{}
		return harness.Start(t, cmd)
	}
	server := start("serve", "--listen", address, "--tz", "Europe/Berlin", "--spacing", "1s", "--retry-delays", "1s,2s,4s,8s,16s")
	server.WaitFor("is running")
	start("user", "add", "anna", "--admin").WaitFor("/passwort/")
	client := harness.NewClient(t, "http://"+address, start("key", "add", "anna", "--level", "werkbank").WaitFor(`(dms_\w+)\n`))

	var webhook struct {
		Secret string `json:"geheimnis"`
	}
	client.Call("POST ich/webhooks", fmt.Sprintf(`{"url":"http://%s/"}`, target), &webhook)
	receiver := start("listen", "--secret", webhook.Secret, "--listen", target)
	client.Call("PUT ich/zahlen/scanner", `{"neuePost":7}`, nil)
	receiver.WaitFor(`signature ok .*"neuePost":7`)
	start("health", "--listen", address).WaitFor("laeuft")
	harness.Check(t, server.Stop())
}

// outputIn runs a command in a folder to its end, and returns what it printed.
func outputIn(t *testing.T, folder, name string, args ...string) string {
	t.Helper()
	cmd := exec.Command(name, args...)
	cmd.Dir = folder
	said, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, said)
	}
	return strings.TrimSpace(string(said))
}
