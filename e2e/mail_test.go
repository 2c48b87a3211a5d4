//go:build e2e

package e2e

import (
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"zaehlwerk/e2e/harness"
)

// mailpit is a real mail server that asks for a login.
type mailpit struct {
	t                      *testing.T
	smtp, web, certificate string
	key                    string
}

func newMailpit(t *testing.T) mailpit {
	t.Helper()
	folder := t.TempDir()
	m := mailpit{
		t: t, smtp: harness.FreeAddress(t), web: harness.FreeAddress(t),
		certificate: filepath.Join(folder, "cert.pem"), key: filepath.Join(folder, "key.pem"),
	}
	donor := httptest.NewTLSServer(nil) // its self-signed certificate is for 127.0.0.1
	donor.Close()
	key, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	harness.Check(t, err)
	harness.Check(t, os.WriteFile(m.key, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))
	harness.Check(t, os.WriteFile(m.certificate, pem.EncodeToMemory(&pem.Block{
		Type: "CERTIFICATE", Bytes: donor.Certificate().Raw,
	}), 0o600))
	return m
}

func (m mailpit) start(security string) {
	cmd := exec.Command(harness.Program(m.t, "mailpit", "go install github.com/axllent/mailpit@latest"),
		"--smtp", m.smtp, "--listen", m.web, "--database", filepath.Join(m.t.TempDir(), "mail.db"),
		"--disable-version-check", "--smtp-disable-rdns")
	withTLS := []string{"--smtp-tls-cert", m.certificate, "--smtp-tls-key", m.key}
	cmd.Args = append(cmd.Args, map[string][]string{
		"starttls": append(withTLS, "--smtp-require-starttls"), "tls": append(withTLS, "--smtp-require-tls"),
		"none": {"--smtp-auth-allow-insecure"},
	}[security]...)
	cmd.Env = []string{"MP_SMTP_AUTH=zaehlwerk:hunter2hunter2"}
	process := harness.Start(m.t, cmd)
	process.WaitForPort(m.smtp)
	process.WaitForPort(m.web)
}

// settings point a server at it. Later ones win.
func (m mailpit) settings(security string, more ...string) []string {
	host, port, _ := net.SplitHostPort(m.smtp)
	return append([]string{
		"ZAEHLWERK_SMTP_HOST=" + host, "ZAEHLWERK_SMTP_PORT=" + port, "ZAEHLWERK_SMTP_TLS=" + security,
		"ZAEHLWERK_CA_FILE=" + m.certificate,
		"ZAEHLWERK_SMTP_USER=zaehlwerk", "ZAEHLWERK_SMTP_PASSWORD=hunter2hunter2",
		"ZAEHLWERK_MAIL_FROM=Zählwerk <zaehlwerk@example.org>",
	}, more...)
}

type caughtMail struct {
	From          struct{ Name, Address string }
	To            []struct{ Address string }
	Subject, Text string
}

// latest waits until the newest mail has that subject.
func (m mailpit) latest(subject string) (got caughtMail) {
	harness.Eventually(m.t, "the mail "+subject, func() bool {
		status, reply := harness.Fetch(m.t, http.MethodGet, "http://"+m.web+"/api/v1/message/latest", "")
		return status == http.StatusOK && json.Unmarshal([]byte(reply), &got) == nil && got.Subject == subject
	})
	return got
}

func TestMailsReachARealServer(t *testing.T) {
	t.Parallel()
	for _, security := range []string{"starttls", "tls", "none"} {
		t.Run(security, func(t *testing.T) {
			pit := newMailpit(t)
			server := harness.Serve(t, pit.settings(security, "ZAEHLWERK_SPACING=0s", "ZAEHLWERK_RETRY_DELAYS=10ms")...)
			link := server.Run("", "user", "add", "Jürgen", "--admin", "--email", "juergen@example.org")

			// The invitation outlasts a mail server that is away, and a kill.
			server.Kill()
			server.Start()
			server.WaitFor("a mail could not be sent")
			server.Kill()
			pit.start(security)
			server.Start()
			got := pit.latest("Zählwerk: Deine Einladung")
			if got.From.Name != "Zählwerk" || got.To[0].Address != "juergen@example.org" ||
				!strings.HasPrefix(got.Text, "Hallo Jürgen,") {
				t.Errorf("the invitation is %+v", got)
			}
			if mailed := regexp.MustCompile(`http://\S+`).FindString(got.Text); mailed != link {
				t.Errorf("the mail links to %s, want %s", mailed, link)
			}
			if status, _ := harness.Fetch(t, http.MethodGet, link, ""); status != http.StatusOK {
				t.Errorf("the link answers %d", status)
			}

			origin := "http://" + harness.FreeAddress(t)
			server.Client("Jürgen", "werkbank").
				Call("POST ich/webhooks", `{"name":"Küche","url":"`+origin+`/T0KEN"}`, nil)
			got = pit.latest("Zählwerk: Ein Webhook wurde abgeschaltet")
			if !strings.Contains(got.Text, "„Küche“") || !strings.Contains(got.Text, origin) ||
				strings.Contains(got.Text, "T0KEN") {
				t.Errorf("the notice is %q", got.Text)
			}
		})
	}
}

func TestWrongMailSettingsAreDiagnosed(t *testing.T) {
	t.Parallel()
	pit := newMailpit(t)
	pit.start("starttls")
	for setting, advice := range map[string]string{
		"ZAEHLWERK_SMTP_PASSWORD=hunter3hunter3": "refuses the login .* ZAEHLWERK_SMTP_PASSWORD",
		"ZAEHLWERK_CA_FILE=":                     "unknown authority.* ZAEHLWERK_CA_FILE",
		"ZAEHLWERK_SMTP_TLS=tls":                 "does not behave .* ZAEHLWERK_SMTP_TLS",
		"ZAEHLWERK_SMTP_TLS=none":                "ZAEHLWERK_SMTP_TLS",
	} {
		server := harness.Serve(t, pit.settings("starttls", setting)...)
		server.Run("", "user", "add", "anna", "--email", "anna@example.org")
		server.Kill()
		server.Start() // which tries at once
		said := server.WaitFor("could not be sent.*\n")
		if !regexp.MustCompile(advice).MatchString(said) || strings.Contains(said, "hunter") {
			t.Errorf("with %s the log says: %s", setting, said)
		}
	}
}
