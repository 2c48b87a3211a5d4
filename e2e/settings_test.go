//go:build e2e

package e2e

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"zaehlwerk/e2e/harness"
)

var (
	codeBlock   = regexp.MustCompile("(?ms)^ *```\\w*\n(.*?)^ *```")
	settingLine = regexp.MustCompile(`(?m)^ *((?:ZAEHLWERK|WEBHOOK)_[A-Z_]+|TZ)=(.*)$`)
	// quoted is a value whose quotes systemd removes, with the space after them.
	quoted = regexp.MustCompile(`^"(.*?)"\s*(.*)`)
)

func TestEachSettingsBlockOfTheManualStartsTheServer(t *testing.T) {
	t.Parallel()
	pages, err := filepath.Glob(harness.InRepo("docs/*.md"))
	harness.Check(t, err)
	blocks := 0
	for _, page := range append(pages, harness.InRepo("README.md")) {
		text, err := os.ReadFile(page)
		harness.Check(t, err)
		for _, block := range codeBlock.FindAllStringSubmatch(string(text), -1) {
			settings := asSystemdPasses(t, block[1])
			if len(settings) == 0 {
				continue
			}
			blocks++
			server := harness.Serve(t, settings...)
			harness.Check(t, server.Stop())
			if strings.Contains(server.Output(), "WARN") {
				t.Errorf("%s: %q gives a warning:\n%s", filepath.Base(page), settings, server.Output())
			}
		}
	}
	if blocks < 3 {
		t.Errorf("only %d blocks were found", blocks)
	}
}

// asSystemdPasses reads a block as an EnvironmentFile, with the test's own port and files.
func asSystemdPasses(t *testing.T, block string) (settings []string) {
	t.Helper()
	for _, line := range settingLine.FindAllStringSubmatch(block, -1) {
		name, value := line[1], quoted.ReplaceAllString(strings.TrimSpace(line[2]), "$1$2")
		own := strings.Fields(value + " ''")[0]
		switch {
		case name == "ZAEHLWERK_LISTEN":
			value = strings.Replace(value, own, harness.FreeAddress(t), 1)
		case name == "ZAEHLWERK_DATA", strings.HasSuffix(name, "_DIR"):
			value = strings.Replace(value, own, t.TempDir(), 1)
		case strings.HasSuffix(name, "_FILE"):
			secret := filepath.Join(t.TempDir(), "secret")
			harness.Check(t, os.WriteFile(secret, []byte("a secret\n"), 0o600))
			value = strings.Replace(value, own, secret, 1)
		}
		settings = append(settings, name+"="+value)
	}
	return settings
}

func TestAnUnknownSettingIsNamedAtTheStart(t *testing.T) {
	t.Parallel()
	harness.Serve(t, "ZAEHLWERK_BACKUP_PATH=/mnt").WaitFor("WARN.*ZAEHLWERK_BACKUP_PATH.*ZAEHLWERK_BACKUP_DIR")
}

func TestFormsWorkBehindAProxyThatForbidsReferrers(t *testing.T) {
	t.Parallel()
	server := harness.Serve(t)
	server.AddUser("anna", true)
	target, err := url.Parse(server.URL)
	harness.Check(t, err)
	strict := httputil.NewSingleHostReverseProxy(target)
	strict.ModifyResponse = func(r *http.Response) error {
		r.Header.Add("Referrer-Policy", "no-referrer")
		return nil
	}
	proxy := httptest.NewServer(strict)
	defer proxy.Close()
	server.Site = strings.Replace(server.Site, target.Port(), proxy.URL[strings.LastIndex(proxy.URL, ":")+1:], 1)
	browser := harness.NewBrowser(t, "de")
	browser.SignIn(server, "anna")
	browser.See("Neue Post")
}
