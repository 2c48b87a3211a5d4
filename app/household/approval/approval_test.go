package approval_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/config"
)

func put(admin *Client, list string, lines ...string) Response {
	body, _ := json.Marshal(lines)
	return admin.Do("PUT werkbank/"+list, string(body))
}

func TestTargetsAsPeoplePasteThem(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna := w.Admin("anna")
		for typed, want := range map[string]string{
			" HTTP://Homey.LAN.:80/api/x?y=1 ":                         "http://homey.lan",
			"\ufeffhttp://homey.lan\r\n\r\nhttp://HOMEY.lan/\r\n":      "http://homey.lan",
			`"http://192.168.1.40:1880/#flow/1"`:                       "http://192.168.1.40:1880",
			"https://Büro.example.org:443,":                            "https://xn--bro-hoa.example.org",
			"http://[FD00:0:0::0001]:8123":                             "http://[fd00::1]:8123",
			"http://[::ffff:192.168.1.40]":                             "http://192.168.1.40",
			"http://homey.lan\tHomey-Variablen, homey":                 "http://homey.lan homey homey-variablen",
			"http://homey.lan homey\nhttp://homey.lan homey-variablen": "http://homey.lan homey homey-variablen",
			"http://nodered.lan standard":                              "http://nodered.lan",
			"http://pi.tail1234.ts.net":                                "http://pi.tail1234.ts.net",
		} {
			put(anna, "ziele", typed).Want(200).Has("#", "1", "0", want)
			anna.Do("GET werkbank/ziele", "").Has("#", "1", "0", want)
		}
	}, func(f *config.Flags) { f.HomeNetworks = "ts.net" })
}

func TestABadLineIsNamedAndNothingIsSaved(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna := w.Admin("anna")
		put(anna, "ziele", "http://old.lan").Want(200)
		for typed, cause := range map[string]string{
			"homey.lan":                   "must start with http://",
			"ftp://nas.lan":               "does not work here",
			"http://example.org":          "ZAEHLWERK_HOME_NETWORKS",
			"http://203.0.113.9":          "only in the home network",
			"http://192.168.1.400":        "neither a valid host name",
			"http://homey.lan:99999":      "between 1 and 65535",
			"http://homey.lan hommy":      "not a kind of receiver",
			"http://pi.lan node-red":      "the address is enough",
			"http://a.lan http://b.lan":   "a line of its own",
			"http://a.lan,http://b.lan":   "a line of its own",
			"http://a.lan/;http://b.lan/": "a line of its own",
		} {
			put(anna, "ziele", "http://new.lan", "", typed).Want(422, "Line 3, “"+typed+"”", cause)
		}
		put(anna, "ziele", "http://anna:secret@example.org").Want(422, "“http://…@example.org”", "before the @")
		for _, typed := range []string{
			"anna:secret@nas.lan", "mqtt://anna:se/secret@nas.lan",
			"http://a.lan http://anna:secret@b.lan", "http://a.lan b.lan?secret",
		} {
			put(anna, "ziele", typed).Want(422).Lacks("secret")
		}
		put(anna, "ziele", "ftp://nas.lan/?token=secret").Want(422, "“ftp://nas.lan/?…”")
		anna.Do("GET werkbank/ziele", "").Has("#", "1", "0", "http://old.lan")
	})
}

func TestAnApprovalIsNoPrefix(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		put(w.Admin("anna"), "ziele", "http://homey.lan").Want(200)
		ben := w.User("ben")
		ben.Webhook("HTTP://Homey.LAN.:80/x")
		for _, url := range []string{
			"http://homey.lan:8080", "https://homey.lan", "http://homey.lan.lan", "http://my.homey.lan",
			"http://homey.lan.example.org", "http://homey.lan@example.org",
		} {
			ben.Do("POST ich/webhooks", `{"url":"`+url+`"}`).Want(422)
		}
	})
}

func TestTwoHundredLines(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna := w.Admin("anna")
		var lines []string
		for i := range 201 {
			lines = append(lines, fmt.Sprintf("http://host%d.lan", i))
		}
		put(anna, "ziele", lines...).Want(409, "200")
		put(anna, "ziele", append(lines[:200], lines[0])...).Has("#", "200")
		anna.Do("POST ich/webhooks", `{"url":"http://one-more.lan"}`).Want(409, "200")
	})
}

func TestTheListsAreApartAndTheAuditLogHasTheirChanges(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna := w.Admin("anna")
		put(anna, "quellen", "/srv//scans/../Scans 2027/", "HTTP://paperless:8000/dashboard").
			Has("0", "/srv/Scans 2027", "1", "http://paperless:8000")
		put(anna, "quellen", `C:\Scans`).Want(422, "full path")
		for _, two := range []string{"/srv/a, /srv/b", "/srv/a;/srv/b", "/srv/a /srv/b"} {
			put(anna, "quellen", two).Want(422, "a line of its own")
		}
		put(anna, "quellen", "mqtt://broker.lan").Want(422, "must start with http")
		put(anna, "ziele", "/srv/scans").Want(422)
		w.User("ben").Do("POST ich/webhooks", `{"url":"http://paperless:8000"}`).Want(422, "not approved")

		put(anna, "ziele", "http://a.lan", "http://b.lan")
		put(anna, "ziele", "http://c.lan/T0KEN", "http://b.lan")
		log := anna.Do("GET werkbank/protokoll", "").Lacks("T0KEN").Has("0.benutzer", "anna",
			"0.aktion", "ziel.freigegeben", "0.gegenstand", "http://c.lan",
			"1.aktion", "ziel.entzogen", "1.gegenstand", "http://a.lan")
		Equal(t, "lines on the target that stayed", strings.Count(log.Body, "http://b.lan"), 1)

		put(anna, "ziele", "http://b.lan homey ntfy")
		put(anna, "ziele", "http://b.lan homey")
		anna.Do("GET werkbank/protokoll", "").Has("0.aktion", "ziel.freigegeben", "0.gegenstand", "http://b.lan homey",
			"1.aktion", "ziel.entzogen", "1.gegenstand", "http://b.lan homey ntfy")
	})
}
