//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"zaehlwerk/app/transport/signature"
	"zaehlwerk/e2e/harness"
)

// listing returns the first block of code below a heading of the manual.
func listing(t *testing.T, page, heading string) string {
	t.Helper()
	manual, err := os.ReadFile(harness.InRepo("docs/" + page))
	harness.Check(t, err)
	_, section, _ := strings.Cut(string(manual), "# "+heading+"\n")
	parts := strings.SplitN(section, "```", 3)
	if len(parts) < 3 {
		t.Fatalf("%s has no code below %q", page, heading)
	}
	_, code, _ := strings.Cut(parts[1], "\n")
	return code
}

// sampleMessage is a request that can be sent again, or changed first.
type sampleMessage struct {
	header http.Header
	body   string
}

func (m sampleMessage) signed(secret signature.Secret, at time.Time) sampleMessage {
	header := m.header.Clone()
	header.Set("X-DMS-Zeit", signature.Seconds(at))
	header.Set("X-DMS-Signatur", signature.DMS(secret, at, []byte(m.body)))
	standard := http.Header{}
	signature.AddStandard(standard, header.Get("X-DMS-Ereignis"), at, []byte(m.body), secret)
	for name, values := range standard {
		header.Set(name, values[0])
	}
	return sampleMessage{header, m.body}
}

func (m sampleMessage) post(t *testing.T, url string) int {
	var header []string
	for name, values := range m.header {
		header = append(header, name, values[0])
	}
	status, _ := harness.Fetch(t, http.MethodPost, url, m.body, header...)
	return status
}

func TestTheManualsExamplesVerifyRealMessages(t *testing.T) {
	t.Parallel()
	anna := harness.Serve(t).AddUser("anna", true)
	anna.Call("PUT ich/zahlen/test", `{"neuePost":4}`, nil)
	for _, example := range []struct{ heading, file, program, install string }{
		{"JavaScript", "receiver.mjs", "node", "nodejs"},
		{"Python", "receiver.py", "python3", "python3"},
		{"PHP", "receiver.php", "php", "php-cli"},
		{"With a Standard Webhooks library", "library.cjs", "node", "nodejs"},
	} {
		t.Run(example.file, func(t *testing.T) {
			caught := make(chan sampleMessage, 1)
			catcher := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				caught <- sampleMessage{r.Header, string(body)}
			}))
			defer catcher.Close()
			hook := addReceiver(anna, fmt.Sprintf(`{"url":%q}`, catcher.URL))
			hook.delivered(t)
			genuine := <-caught

			address, file := harness.FreeAddress(t), filepath.Join(t.TempDir(), example.file)
			harness.Check(t, os.WriteFile(file, []byte(listing(t, "signatures.md", example.heading)), 0o600))
			cmd := exec.Command(harness.Program(t, example.program, "apt-get install "+example.install), file)
			if example.program == "php" {
				cmd.Args = []string{"php", "-S", address, file}
			}
			host, port, _ := net.SplitHostPort(address)
			cmd.Env = append(os.Environ(), "DMS_GEHEIMNIS="+string(hook.Secret), "HOST="+host, "PORT="+port,
				"NODE_PATH="+harness.InRepo("e2e/node_modules"))
			program := harness.Start(t, cmd)
			program.WaitForPort(address)

			for name, message := range map[string]sampleMessage{
				"a changed body":  {genuine.header, strings.Replace(genuine.body, `"neuePost":4`, `"neuePost":5`, 1)},
				"a wrong secret":  genuine.signed(signature.NewSecret(), time.Now()),
				"6 minutes old":   genuine.signed(hook.Secret, time.Now().Add(-6*time.Minute)),
				"6 minutes ahead": genuine.signed(hook.Secret, time.Now().Add(6*time.Minute)),
				"no signature":    {nil, genuine.body},
			} {
				if status := message.post(t, "http://"+address); status != http.StatusUnauthorized {
					t.Errorf("%s: status %d, want 401", name, status)
				}
			}
			if strings.Contains(program.Output(), "neuePost") {
				t.Error("it acted on a message that it rejected")
			}
			late := genuine.signed(hook.Secret, time.Now().Add(-3*time.Minute))
			if status := late.post(t, "http://"+address); status != http.StatusNoContent {
				t.Errorf("3 minutes old: status %d, want 204", status)
			}

			hook.edit(fmt.Sprintf(`{"url":"http://%s"}`, address))
			hook.probe(t, "")
			program.WaitFor(`(?s)neuePost \S*4.*neuePost \S*4`)
		})
	}
}
