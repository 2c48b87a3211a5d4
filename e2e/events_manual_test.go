//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"

	"zaehlwerk/app/transport/signature"
	"zaehlwerk/e2e/harness"
)

// manualsCalls returns the curl blocks of docs/events.md, and the script that it links to.
func manualsCalls(t *testing.T) []string {
	manual, err := os.ReadFile(harness.InRepo("docs/events.md"))
	harness.Check(t, err)
	script, err := os.ReadFile(harness.InRepo("docs/events/surveys.sh"))
	harness.Check(t, err)
	calls := []string{string(script)}
	for _, block := range regexp.MustCompile("(?s)```sh\n(curl.*?)```").FindAllSubmatch(manual, -1) {
		calls = append(calls, string(block[1]))
	}
	return calls
}

// exampleReceiver is one of the manual's receivers.
type exampleReceiver struct{ file, program, install string }

// start runs it as the manual says, in a folder, with a secret.
func (r exampleReceiver) start(t *testing.T, folder, address, secret string) *harness.Process {
	code, err := os.ReadFile(harness.InRepo("docs/events/" + r.file))
	harness.Check(t, err)
	harness.Check(t, os.WriteFile(filepath.Join(folder, r.file), code, 0o600))
	args := []string{r.file}
	if r.program == "php" {
		args = []string{"-S", address, r.file}
	}
	_, port, _ := net.SplitHostPort(address)
	cmd := exec.Command(harness.Program(t, r.program, r.install), args...)
	cmd.Dir, cmd.Env = folder, []string{"WEBHOOK_SECRET=" + secret, "PORT=" + port}
	process := harness.Start(t, cmd)
	process.WaitForPort(address)
	return process
}

func inboxTypes(t *testing.T, folder string) (types []string) {
	files, err := filepath.Glob(filepath.Join(folder, "inbox", "*.json"))
	harness.Check(t, err)
	for _, file := range files {
		var event struct{ Type string }
		body, err := os.ReadFile(file)
		harness.Check(t, err)
		harness.Check(t, json.Unmarshal(body, &event))
		types = append(types, event.Type)
	}
	return slices.Sorted(slices.Values(types))
}

func TestTheManualsReceiversVerifyTheManualsEvents(t *testing.T) {
	t.Parallel()
	for _, receiver := range []exampleReceiver{
		{"receiver.php", "php", "apt-get install php-cli"},
		{"receiver.mjs", "node", "apt-get install nodejs"},
	} {
		t.Run(receiver.program, func(t *testing.T) {
			t.Parallel()
			server, folder, address := harness.ServeEvents(t), t.TempDir(), harness.FreeAddress(t)
			anna := server.AddUser("anna", true)
			types := []string{
				"alert.triggered", "document.added", "response.completed", "survey.closed", "survey.published",
			}
			hook := anna.AddEventWebhook("http://"+address+"/", types...)
			process := receiver.start(t, folder, address, hook.Secret)

			harness.Program(t, "curl", "apt-get install curl")
			env := []string{
				"PATH=" + os.Getenv("PATH"), "ZAEHLWERK=" + server.URL,
				"KEY=" + server.Client("anna", "ereignisse").Key, "ADMIN_KEY=" + anna.Key,
			}
			for _, call := range manualsCalls(t) {
				cmd := exec.Command("sh", "-c", call)
				cmd.Env = env
				if said, err := cmd.CombinedOutput(); err != nil {
					t.Fatalf("%s: %v: %s", call, err, said)
				}
			}
			anna.AwaitDeliveries(hook)

			const forged = `{"id":"forged","type":"forged"}`
			secret := signature.Secret(hook.Secret)
			for name, header := range map[string]string{
				"no signature":   "",
				"another secret": signature.PollYou(time.Now(), []byte(forged), signature.NewSecret()),
				"another body":   signature.PollYou(time.Now(), []byte("{}"), secret),
				"an old time":    signature.PollYou(time.Now().Add(-6*time.Minute), []byte(forged), secret),
				"a cut one":      fmt.Sprintf("t=%d,v1=ä", time.Now().Unix()),
			} {
				status, _ := harness.Fetch(t, http.MethodPost, "http://"+address, forged,
					"Content-Type", "application/json", "PollYou-Signature", header)
				if status != http.StatusUnauthorized {
					t.Errorf("%s: status %d, want 401", name, status)
				}
			}
			want := slices.Concat(types, []string{"webhook.test"})
			if got := inboxTypes(t, folder); !slices.Equal(got, want) {
				t.Errorf("the inbox holds %v, want %v", got, want)
			}

			wantStatus := func(when string, want int) {
				t.Helper()
				var log []struct{ Status int }
				const data = `{"title":"Größe 📬", "n":12345678901234567890}`
				anna.Call("POST ereignisse", `{"type":"document.added","data":`+data+`}`, nil)
				harness.Eventually(t, "an attempt "+when, func() bool {
					anna.Call("GET "+hook.Path()+"/zustellungen?limit=1", "", &log)
					return log[0].Status != 0
				})
				if log[0].Status != want {
					t.Errorf("%s: status %d, want %d", when, log[0].Status, want)
				}
			}
			anna.Call("POST "+hook.Path()+"/geheimnis", "", &hook)
			wantStatus("with the previous secret", http.StatusNoContent)
			process.Kill()
			receiver.start(t, folder, address, hook.Secret)
			wantStatus("with the new secret", http.StatusNoContent)
			anna.Call("POST "+hook.Path()+"/geheimnis", "", nil)
			anna.Call("POST "+hook.Path()+"/geheimnis", "", nil)
			wantStatus("with a secret that has ended", http.StatusUnauthorized)
		})
	}
}
