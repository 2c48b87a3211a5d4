//go:build e2e

package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"zaehlwerk/e2e/harness"
)

// tooNewIn says what scripts use that the manual's oldest browsers for a part, such as "The display", lack.
func tooNewIn(t *testing.T, part string, scripts ...string) string {
	t.Helper()
	manual, err := os.ReadFile(harness.InRepo("docs/display.md"))
	harness.Check(t, err)
	row := regexp.MustCompile(`\| ` + part + ` \| (\S+) \| (\S+) \| (\S+) \|`).FindSubmatch(manual)
	if row == nil || len(scripts) == 0 {
		t.Fatalf("%s: the manual names no browsers, or there is no script", part)
	}
	browsers := fmt.Sprintf("safari_ios=%s,chrome=%s,firefox=%s", row[1], row[2], row[3])
	args := append([]string{harness.InRepo("e2e/harness/old_browsers.mjs"), browsers}, scripts...)
	said, err := exec.Command(harness.Program(t, "node", "apt-get install nodejs"), args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	return string(said)
}

func TestEveryScriptKeepsToTheOldestBrowsersThatTheManualNames(t *testing.T) {
	t.Parallel()
	scripts := map[string][]string{}
	harness.Check(t, filepath.WalkDir(harness.InRepo("static"), func(path string, _ fs.DirEntry, err error) error {
		part := "The pages"
		if filepath.Base(filepath.Dir(path)) == "display" {
			part = "The display"
		}
		if filepath.Ext(path) == ".js" {
			scripts[part] = append(scripts[part], path)
		}
		return err
	}))
	for _, part := range []string{"The display", "The pages"} {
		if found := tooNewIn(t, part, scripts[part]...); found != "" {
			t.Errorf("%s:\n%s", part, found)
		}
	}
}

func TestWhatOldBrowsersLackIsFound(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ part, script, found string }{
		{"The display", "new AbortController()", "AbortController"},
		{"The display", "document.body?.remove()", "is not JavaScript of 2017"},
		{"The pages", "AbortSignal.timeout(5); [1].at(0)", "timeout"},
	} {
		file := filepath.Join(t.TempDir(), "new.js")
		harness.Check(t, os.WriteFile(file, []byte(c.script), 0o600))
		if found := tooNewIn(t, c.part, file); !strings.Contains(found, c.found) {
			t.Errorf("in %s: %q", c.script, found)
		}
	}
}
