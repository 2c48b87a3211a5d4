package web_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
)

const webhooks = "/profil/benachrichtigungen"

func TestTheSetupStepsStayOpenUntilAReplyProvesSomething(t *testing.T) {
	const caveat = "always answers"
	for _, c := range []struct {
		kind, path    string
		alwaysAnswers bool
	}{
		{"standard", "/x", false},
		{"ntfy", "", false},
		{"homeassistant", "", true},
		{"homey", "/webhook?event=x", true},
	} {
		Run(t, func(_ *testing.T, w *World) {
			b, url := w.Admin("anna").Browser(), "http://box.lan"+c.path
			steps := " open><summary>Set up the receiver"
			if c.kind == "ntfy" {
				steps = " open><summary>Connect the app"
			}
			w.Receiver(url).Answer(ConfirmAsNtfy) // the other kinds take any reply
			b.Post(webhooks+"/neu", "empfaenger", c.kind, "url", url).Want(200, steps)
			w.Sleep(time.Second)
			b.Get(webhooks+"/1").Want(200, "Last delivered", steps)
			probed := b.Post(webhooks + "/1/probe").Want(200)
			if c.alwaysAnswers {
				probed.Want(200, steps, caveat)
			} else {
				probed.Lacks(steps, caveat)
			}
		})
	}
}

func TestOnlyAReceiverThatVerifiesIsToldToEnterTheSecret(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		const folded, enter = `<details class="more"><summary>Secret (not needed here)`, "the new one at the receiver"
		b := w.Admin("anna").Browser()
		b.Post(webhooks+"/neu", "empfaenger", "homeassistant", "url", "http://ha.lan:8123").Want(200, folded,
			"whsec_").Lacks(enter)
		b.Post(webhooks+"/1/geheimnis").Want(200, folded, "whsec_").Lacks("Enter the new secret")
		b.Post(webhooks+"/neu", "url", "http://nodered.lan/x").Want(200, "copy it now", enter).Lacks(folded)
	})
}

func TestAFormListsOnlyTheTargetsThatAreMeantForItsKind(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		w.Admin("anna").Do("PUT werkbank/ziele", `["http://plain.lan", "http://ntfy.lan ntfy",
			"http://push.lan browser", "http://hab.lan openhab", "mqtt://broker.lan mqtt"]`).Want(200)
		b := w.User("ben").Browser()
		listed := regexp.MustCompile(`<li><code>([^<]+)`)
		for kind, want := range map[string]string{
			"standard": "http://plain.lan", "homeassistant": "http://plain.lan", "ntfy": "http://ntfy.lan",
			"openhab": "http://hab.lan", "mqtt": "mqtt://broker.lan",
		} {
			found := listed.FindAllStringSubmatch(b.Get("/profil/benachrichtigungen/neu?empfaenger="+kind).Body, -1)
			Equal(t, "targets for "+kind, len(found), 1)
			Equal(t, "the target for "+kind, strings.TrimSuffix(found[0][1], ":1883"), want)
		}
	})
}
