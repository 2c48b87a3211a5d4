//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"zaehlwerk/e2e/harness"
)

func TestTheREADMEsCommandsWork(t *testing.T) {
	t.Parallel()
	t.Run("make run and the push", func(t *testing.T) {
		harness.Program(t, "curl", "apt-get install curl")
		address := harness.FreeAddress(t)
		settings := []string{"ZAEHLWERK_DATA=" + filepath.Join(t.TempDir(), "data"), "ZAEHLWERK_LISTEN=" + address}
		harness.Output(t, harness.InRepo(""), "make", "build") // a first build may take minutes
		server := typeIn(t, readmeCommand(t, "make run"), settings...)
		server.WaitFor(`link=http://` + address + `/einrichten/\w+`)

		typeIn(t, "./zaehlwerk user add anna", settings...).WaitFor("/passwort/")
		key := typeIn(t, "./zaehlwerk key add anna --level schreiben", settings...).WaitFor(`(dms_\w+)\n`)
		push := strings.ReplaceAll(readmeCommand(t, "curl"), "127.0.0.1:8420", address)
		typeIn(t, push, "KEY="+key).WaitFor(`"neuePost":4,.*"stand":1,`)
	})
	t.Run("the demo", func(t *testing.T) {
		demo := typeIn(t, readmeCommand(t, "go run ./cmd/zaehlwerk demo"), "ZAEHLWERK_LISTEN="+harness.FreeAddress(t),
			"TMPDIR="+t.TempDir())
		demo.WaitFor(`signature ok .*"neuePost":25`)
	})
	t.Run("CI calls the test command", func(t *testing.T) {
		script, err := os.ReadFile(harness.InRepo(".ci/run"))
		harness.Check(t, err)
		if command := readmeCommand(t, "make test"); !strings.Contains(string(script), "\n"+command) {
			t.Errorf(".ci/run does not call %q", command)
		}
	})
}

// readmeCommand returns the command of the README's shell blocks that starts so.
func readmeCommand(t *testing.T, start string) string {
	t.Helper()
	readme, err := os.ReadFile(harness.InRepo("README.md"))
	harness.Check(t, err)
	for _, block := range regexp.MustCompile("(?ms)^```sh\n(.*?)^```").FindAllStringSubmatch(string(readme), -1) {
		for line := range strings.Lines(strings.ReplaceAll(block[1], "\\\n", "")) {
			if strings.HasPrefix(line, start) {
				return line
			}
		}
	}
	t.Fatalf("the README has no command %q", start)
	return ""
}

// typeIn starts a shell command in the checkout, and ends it with all its children.
func typeIn(t *testing.T, command string, settings ...string) *harness.Process {
	t.Helper()
	cmd := exec.Command("sh", "-c", command)
	cmd.Dir, cmd.Env = harness.InRepo(""), append(os.Environ(), settings...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	shell := harness.Start(t, cmd)
	t.Cleanup(func() { _ = syscall.Kill(-shell.PID(), syscall.SIGKILL) }) // they may have ended
	return shell
}
