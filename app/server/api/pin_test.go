package api_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	. "zaehlwerk/app/apptest"
)

var update = flag.Bool("update", false, "rewrite the pinned replies in testdata")

// random matches what differs from run to run: ids, secrets, tokens and the event ladder's jitter.
var random = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|` +
	`B[\w-]{86}|whsec_\w+|[A-Z2-7]{26}|/[\w/.-]*/Test\w+/\d+` +
	`|T06:3(0:5|1:0)\d\.\d+Z`)

// The reply to a creation races with the first attempt, which is then due or in flight.
var dueNow = regexp.MustCompile(`"naechsterVersuch": "2027-01-12T06:30:0[01].000Z"`)

// pin holds a text against its file in testdata, so that no reply changes by accident.
func pin(t *testing.T, name, text string) {
	t.Helper()
	path := filepath.Join("testdata", name)
	text = dueNow.ReplaceAllString(text, `"naechsterVersuch": null`)
	text = random.ReplaceAllString(text, "…")
	if *update {
		Equal(t, "writing "+path, os.WriteFile(path, []byte(text), 0o600), nil)
	}
	pinned, err := os.ReadFile(path)
	Equal(t, "reading "+path, err, nil)
	if diff := cmp.Diff(string(pinned), text); diff != "" {
		t.Errorf("%s has changed; if that is meant, run this test with -update:\n%s", path, diff)
	}
}

// indented gives JSON a line per value, so that a change shows as few lines. Other text stays.
func indented(body string) string {
	var out bytes.Buffer
	if json.Indent(&out, []byte(body), "", " ") != nil {
		return body
	}
	return out.String()
}

func (t tour) note(request, body string, got Response) {
	fmt.Fprintf(t.transcript, "> %s\n< %d\n%s\n", strings.TrimSpace(request+" "+body), got.Status, indented(got.Body))
}

func TestTheDescriptionIsPinned(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		pin(t, "openapi.json", indented(w.Anonymous().Do("GET /api/openapi.json", "").Want(200).Body))
	})
}
