package receiver_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/webhook/receiver"
)

func TestTheFlowListensWithAndWithoutARootBeforeItsRoute(t *testing.T) {
	for path, want := range map[string]string{
		"":                         "/",
		"/post/":                   "/post/",
		"/zaehlwerk-anna":          "/zaehlwerk-anna",
		"/zaehlwerk/anna":          "/zaehlwerk/anna",
		"/endpoint/zaehlwerk-anna": "/endpoint/zaehlwerk-anna /zaehlwerk-anna",
		"/endpoint/haus/zaehlwerk": "/endpoint/haus/zaehlwerk /haus/zaehlwerk",
		"/red/api/zaehlwerk/anna":  "/red/api/zaehlwerk/anna /zaehlwerk/anna",
		"/api/post:ben":            `/api/post\x3aben /post\x3aben`,
	} {
		target := receiver.Target{URL: "http://nodered.lan" + path, Owner: receiver.Owner{Name: "Anna"}}
		var nodes []struct{ Type, URL, Label string }
		if err := json.Unmarshal([]byte(receiver.Kinds[0].Handover(target).Text), &nodes); err != nil {
			t.Fatal(err)
		}
		var routes []string
		for _, node := range nodes {
			if node.Type == "http in" {
				routes = append(routes, node.URL)
			}
		}
		Equal(t, "routes for "+path, strings.Join(routes, " "), want)
		Equal(t, "the tab's name", nodes[0].Label, "Zählwerk Anna")
	}
}

func TestHomeAssistantsAddressMayComeFromTheBrowser(t *testing.T) {
	for _, page := range []string{"", "/", "/lovelace/0", "/home/overview", "/config/integrations/dashboard"} {
		address, err := tidied("homeassistant", "http://homeassistant.local"+page)
		base, _, _ := strings.Cut(address, "zaehlwerk-")
		Equal(t, page, base, "http://homeassistant.local/api/webhook/")
		Equal(t, page, err, nil)
	}
}

func TestARefusalNamesTheReceiversOwnTrap(t *testing.T) {
	for _, c := range []struct {
		kind   string
		status int
		want   string
	}{
		{"standard", http.StatusNotFound, "starts with /endpoint"},
		{"iobroker", http.StatusUnauthorized, "Before version 3.0.6"},
	} {
		inHome(t, c.kind, func(_ *testing.T, h home) {
			h.wire.Answer(Status(c.status))
			h.probe().Want(http.StatusOK, c.want)
		})
	}
}

func TestNoKindAdvisesEnteringALoginPage(t *testing.T) {
	forEveryKind(t, func(_ *testing.T, h home) {
		if h.wire == nil {
			return
		}
		h.wire.Answer(func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "https://auth.lan/?rd="+r.URL.Path, http.StatusFound)
		})
		h.probe().Has("ok", "false").Want(http.StatusOK, "usually a login page").Lacks("final address")
	})
}
