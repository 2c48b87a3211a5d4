package harness

import (
	"os/exec"
	"strings"
	"testing"
)

// Output runs a command in a folder to its end, and returns what it printed.
func Output(t testing.TB, folder, name string, args ...string) string {
	t.Helper()
	cmd := exec.Command(name, args...)
	cmd.Dir = folder
	said, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, said)
	}
	return strings.TrimSpace(string(said))
}
