package config_test

import (
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"zaehlwerk/app/config"
)

func fileWith(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestWhatHasNoEffectIsNamed(t *testing.T) {
	server := httptest.NewTLSServer(nil)
	server.Close()
	certificate := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	mail := config.Flags{SMTPHost: "mail.lan", MailFrom: "post@example.org"}
	with := func(user, password string) config.Flags {
		flags := mail
		flags.SMTPUser, flags.SMTPPassword = user, password
		return flags
	}
	for _, c := range []struct {
		flags          config.Flags
		variable, want string
	}{
		{flags: with("anna", "hunter#2"), variable: "ZAEHLWERK_DATA=/srv/zw", want: "[]"},
		{flags: config.Flags{CAFile: fileWith(t, strings.TrimSpace(certificate)+certificate)}, want: "[]"},
		{flags: with("anna", `"hunter2"`), want: "stands in quotes"},
		{flags: config.Flags{SMTPPasswordFile: fileWith(t, "\n")}, want: "no effect without ZAEHLWERK_SMTP_USER"},
		{variable: "ZAEHLWERK_BACKUP_PATH=/mnt", want: "The nearest is ZAEHLWERK_BACKUP_DIR."},
		{variable: "zaehlwerk_listen=:8420", want: "The nearest is ZAEHLWERK_LISTEN."},
		{variable: "\ufeffZÄHLWERK_DATA=/srv/zw", want: "The nearest is ZAEHLWERK_DATA."},
		{variable: "ZAEHLWERK_SMTP_PASS=hunter2", want: "The nearest is ZAEHLWERK_SMTP_PASSWORD."},
		{variable: "ZAEHLWERK_WEBHOOK_ALLOW_HTTP=true", want: "The nearest is WEBHOOK_ALLOW_HTTP."},
		{flags: with("", "hunter2"), want: "PASSWORD: This has no effect without ZAEHLWERK_SMTP_USER"},
		{flags: config.Flags{SMTPUser: "anna"}, want: "USER: This has no effect without ZAEHLWERK_SMTP_HOST"},
		{flags: with("anna", "hunter2  # for apps"), want: "count as part of the value"},
		{flags: config.Flags{CAFile: fileWith(t, certificate+certificate[:200])}, want: "no readable certificate"},
	} {
		cfg, err := c.flags.Parse()
		got := fmt.Sprint(cfg.Warnings([]string{"HOME=/root", c.variable}))
		if err != nil || !strings.Contains(got, c.want) || strings.Contains(got, "hunter") {
			t.Errorf("%q, %+v: got %s and %v, want %q", c.variable, c.flags, got, err, c.want)
		}
	}
}

func TestAFolderThatExistsKeepsItsOddName(t *testing.T) {
	for _, name := range []string{"zw  # on the SSD", "Disk #2", "$HOME"} {
		folder := filepath.Join(t.TempDir(), name)
		if err := os.Mkdir(folder, 0o700); err != nil {
			t.Fatal(err)
		}
		cfg, err := parse("ZAEHLWERK_DATA", folder)
		if err != nil || cfg.Data != folder {
			t.Errorf("%s: got %q and %v", name, cfg.Data, err)
		}
	}
}

func TestAPasswordFileOfTwoLinesIsRefused(t *testing.T) {
	_, err := parse("ZAEHLWERK_SMTP_PASSWORD_FILE", fileWith(t, "anna\r\nhunter2\r\n"))
	if err == nil || !strings.Contains(err.Error(), "just one line") {
		t.Errorf("got %v", err)
	}
}
