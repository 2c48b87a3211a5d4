package config_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"zaehlwerk/app/config"
)

// parse reads one setting, with the others at their defaults.
func parse(name, value string) (config.Config, error) {
	flags := config.Flags{SMTPHost: "mail.lan", SMTPUser: "anna", MailFrom: "zaehlwerk@example.org"}
	for _, setting := range flags.Settings() {
		if setting.Name == name {
			*setting.Field = value
		}
	}
	cfg, err := flags.Parse()
	cfg.Flags = config.Flags{}
	return cfg, err
}

// spellings has, for each setting, its clean value and then others that mean the same.
var spellings = map[string][]string{
	"ZAEHLWERK_DATA":            {"/srv/zw"},
	"ZAEHLWERK_LISTEN":          {"127.0.0.1:9000", "9000", "HTTP://127.0.0.1:9000/"},
	"ZAEHLWERK_TRUSTED_PROXIES": {"10.0.0.0/8,172.17.0.1/32", "10.0.0.0/8; 172.17.0.1,"},
	"ZAEHLWERK_HOME_NETWORKS":   {"ts.net,100.64.0.0/10", ".TS.net, 100.64.0.0/10"},
	"TZ":                        {"Europe/Berlin", ":Europe/Berlin"},
	"ZAEHLWERK_DEBOUNCE":        {"3s", "", "3 S", "3000ms", "3 Sek"},
	"ZAEHLWERK_POLL_INTERVAL":   {"90m", "90 min", "90mins", "1h 30m", "1 Std 30 Min"},
	"ZAEHLWERK_RETRY_DELAYS":    {"30s,1m", "30 s; 1 min,"},
	"WEBHOOK_RETRY_DELAYS":      {"60,300", "60, 300", "60s;5m", "1min,5 min"},
	"WEBHOOK_ALLOW_HTTP":        {"true", "TRUE", "1", "ja"},
	"ZAEHLWERK_SMTP_HOST":       {"smtp.example.org", "SMTP.example.org"},
	"ZAEHLWERK_SMTP_TLS":        {"tls", "TLS"},
	"ZAEHLWERK_SMTP_PORT":       {"587", ""},
	"ZAEHLWERK_URL":             {"http://nas.lan:8420"},
	"ZAEHLWERK_MAIL_FROM":       {`"Muster, Erika" <post@example.org>`, "Muster, Erika <post@example.org>"},
}

func TestSettingsAsPeopleAndWindowsWriteThem(t *testing.T) {
	for name, values := range spellings {
		want, err := parse(name, values[0])
		if err != nil {
			t.Fatal(err)
		}
		for _, value := range values {
			for _, form := range []string{
				"%s", " %s \r", "\"%s\"\r", "'%s'", "\ufeff%s", "%s  # a note", "%s\t#note", "%s# a note",
				`"%s" # note`,
			} {
				typed := fmt.Sprintf(form, value)
				got, err := parse(name, typed)
				if err != nil || !reflect.DeepEqual(got, want) {
					t.Errorf("%s=%q: got %+v and %v, want %+v", name, typed, got, err, want)
				}
			}
		}
	}
}

var refusals = []struct{ name, value, cause string }{
	{"ZAEHLWERK_DATA", "~/zaehlwerk", "whole path"},
	{"ZAEHLWERK_DATA", "$HOME/zw", "only a shell"},
	{"ZAEHLWERK_DATA", "/srv/zw ZAEHLWERK_LISTEN=:8420", "one setting a line"},
	{"ZAEHLWERK_DATA", "/srv/zw;", "only a shell"},
	{"ZAEHLWERK_DATA", `"/srv/zw`, "only a shell"},
	{"ZAEHLWERK_BACKUP_DIR", "${STICK}/zw", "only a shell"},
	{"ZAEHLWERK_BACKUP_DIR", "/mnt/Disk #2/zw", "create the folder first"},
	{"ZAEHLWERK_LISTEN", "nas.lan", "address with a port"},
	{"ZAEHLWERK_URL", "nas.lan/zw", "such as https://"},
	{"ZAEHLWERK_URL", "https://nas.lan/?a", "without a “?”"},
	{"ZAEHLWERK_TRUSTED_PROXIES", "10.0.0.0/33", "nor a range"},
	{"TZ", "Berlin", "Europe/Berlin"},
	{"TZ", "/Europe/Berlin", "cannot be read"},
	{"TZ", "/dev/null", "Europe/Berlin"},
	{"ZAEHLWERK_CA_FILE", "missing.pem", "cannot be read"},
	{"ZAEHLWERK_CA_FILE", "config.go", "no certificate"},
	{"ZAEHLWERK_DEBOUNCE", "3", "with a unit"},
	{"ZAEHLWERK_DEBOUNCE", "1,5s", "with a unit"},
	{"ZAEHLWERK_DEBOUNCE", "1 5s", "with a unit"},
	{"ZAEHLWERK_SPACING", "-1s", "with a unit"},
	{"ZAEHLWERK_POLL_INTERVAL", "0s", "above 0"},
	{"ZAEHLWERK_RETRY_DELAYS", "30s 1m", "commas"},
	{"ZAEHLWERK_RETRY_DELAYS", ",", "with a unit"},
	{"WEBHOOK_RETRY_DELAYS", "60,1.800", "thousands"},
	{"WEBHOOK_ALLOW_HTTP", "maybe", "true, false"},
	{"ZAEHLWERK_SMTP_HOST", "smtp.example.org:587", "ZAEHLWERK_SMTP_PORT"},
	{"ZAEHLWERK_SMTP_PORT", "0", "between 1 and 65535"},
	{"ZAEHLWERK_SMTP_TLS", "ssl", "starttls, tls, none"},
	{"ZAEHLWERK_MAIL_FROM", "", "needs a sender"},
}

func TestABadSettingIsNamedWithItsCause(t *testing.T) {
	for _, c := range refusals {
		_, err := parse(c.name, c.value)
		if err == nil || !strings.HasPrefix(err.Error(), c.name+": ") || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%s=%q: got %v, want %q", c.name, c.value, err, c.cause)
		}
	}
}

func TestTheZoneMayBeAFile(t *testing.T) {
	file := filepath.Join(t.TempDir(), "localtime")
	// One kind of time, four bytes of names.
	counts := strings.Repeat("\x00", 16) + "\x00\x00\x00\x01" + "\x00\x00\x00\x04"
	zone := "TZif" + strings.Repeat("\x00", 16) + counts + "\x00\x00\x0e\x10\x00\x00" + "CET\x00"
	if err := os.WriteFile(file, []byte(zone), 0o600); err != nil {
		t.Fatal(err)
	}
	cfg, err := parse("TZ", ":"+file)
	if err != nil {
		t.Fatal(err)
	}
	if name, offset := time.Now().In(cfg.Zone).Zone(); name != "CET" || offset != 3600 {
		t.Errorf("got %s at %d s", name, offset)
	}
}

func TestThePasswordKeepsItsQuotesAndLosesItsLineEnd(t *testing.T) {
	for _, c := range []struct{ name, value string }{
		{"ZAEHLWERK_SMTP_PASSWORD", "\"a b\"\r"},
		{"ZAEHLWERK_SMTP_PASSWORD_FILE", fileWith(t, "\ufeff\"a b\"\r\n")},
		{"ZAEHLWERK_SMTP_PASSWORD_FILE", fileWith(t, "\xff\xfe\"\x00a\x00 \x00b\x00\"\x00\r\x00\n\x00")},
	} {
		cfg, err := parse(c.name, c.value)
		if cfg.Mail.Password != `"a b"` {
			t.Errorf("%s: got %q and %v", c.name, cfg.Mail.Password, err)
		}
	}
}

func FuzzSettings(f *testing.F) {
	for _, c := range refusals {
		f.Add(c.value)
	}
	for _, values := range spellings {
		f.Add(values[len(values)-1])
	}
	f.Fuzz(func(t *testing.T, value string) {
		for _, setting := range new(config.Flags).Settings() {
			// It would read that file.
			if strings.HasSuffix(setting.Name, "_FILE") || setting.Name == "TZ" && strings.Contains(value, "/dev") {
				continue
			}
			cfg, err := parse(setting.Name, value)
			if err != nil && !strings.HasPrefix(err.Error(), setting.Name+": ") {
				t.Errorf("%s: the refusal does not name it: %v", setting.Name, err)
			}
			if err == nil && (cfg.Wait < 0 || cfg.PollInterval <= 0 || len(cfg.Ladder) == 0 ||
				len(cfg.EventLadder) == 0 || cfg.Zone == nil) {
				t.Errorf("%s: it passes as %+v", setting.Name, cfg)
			}
		}
	})
}

func TestTheManualHasEachSettingWithItsDefault(t *testing.T) {
	manual, err := os.ReadFile("../../docs/settings.md")
	if err != nil {
		t.Fatal(err)
	}
	var documented, coded strings.Builder
	rows := regexp.MustCompile("(?m)^\\| `([A-Z_]+)` \\| (?:`(.+?)` )?")
	for _, row := range rows.FindAllStringSubmatch(string(manual), -1) {
		fmt.Fprintf(&documented, "%s=%s\n", row[1], row[2])
	}
	for _, setting := range new(config.Flags).Settings() {
		fmt.Fprintf(&coded, "%s=%s\n", setting.Name, setting.Default)
	}
	if documented.String() != coded.String() {
		t.Errorf("the manual has\n%s\nand the code\n%s", &documented, &coded)
	}
}
