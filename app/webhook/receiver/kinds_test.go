package receiver_test

import (
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/counter"
)

func webPage(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<!doctype html>") }

func TestHomeAssistantGetsASecretIDThatAnEditKeeps(t *testing.T) {
	inHome(t, "homeassistant", func(t *testing.T, h home) {
		url := h.state().Get("url")
		shape := regexp.MustCompile(`\w{26}$`).ReplaceAllString(url, "<id>")
		Equal(t, "address", shape, "http://ha.lan:8123/api/webhook/zaehlwerk-<id>")
		h.edit(`{"name":"Flur"}`).Has("url", url)
		Equal(t, "local_only", h.system.(*homeAssistant).config.Template[0].Triggers[0].LocalOnly, true)

		h.edit(`{"url":"https://ha.example.org/api/webhook/0123"}`)
		var remote homeAssistant
		h.Check(remote.install(h.handover()))
		Equal(t, "local_only", remote.config.Template[0].Triggers[0].LocalOnly, false)
		Equal(t, "id", remote.config.Template[0].Triggers[0].ID, "0123")
	})
}

func TestHomeAssistantAnswersEvenIfNothingIsSetUp(t *testing.T) {
	inNewHome(t, "homeassistant", func(t *testing.T, h home) {
		h.probe().Has("ok", "true", "status", "200")
		Equal(t, "sensor", h.system.shows(h.name(counter.NewMail)), "")
	})
}

func TestWhatHomeAssistantDropsWhileItStartsArrivesWithinAMinute(t *testing.T) {
	inNewHome(t, "homeassistant", func(_ *testing.T, h home) {
		h.push(some)
		h.edit(`{"aktiv":true}`)
		h.Sleep(time.Second)
		h.state().Has("letzteZustellung.ok", "true") // although it knows no webhook yet

		h.Check(h.system.install(h.handover()))
		h.Sleep(time.Minute)
		h.wantShown(some)
	})
}

func TestHomeyGetsOneNumberAsItsTag(t *testing.T) {
	inHome(t, "homey", func(t *testing.T, h home) {
		h.push(some)
		h.wire.One()
		h.edit(`{"url":"http://homey.lan/api/manager/logic/webhook/fristen?tag=beispiel","zaehler":"Ueberfaellig"}`)
		Equal(t, "request", h.wire.One().URI, "/api/manager/logic/webhook/fristen?tag=1")
		Equal(t, "tag", h.system.shows("fristen"), "1")
		h.anna.Do("GET "+h.hook.Path+"/vorlage", "").Want(http.StatusOK, "“fristen”", "“Overdue”")
	})
}

func TestHomeyVariablesAreCreatedOnceAndOthersLeftAlone(t *testing.T) {
	inNewHome(t, "homey-variablen", func(t *testing.T, h home) {
		homey := h.system.(*homeyLogic)
		other := homey.add(variable{Name: "Alarmcode", Type: "string", Value: []byte(`"4711"`)})
		first := homey.add(variable{Name: "Zählwerk anna Überfällig", Type: "number", Value: []byte("9")})
		twin := homey.add(first)
		h.push(some)
		h.probe().Has("ok", "true").Lacks("4711")
		h.probe().Has("ok", "true")
		Equal(t, "variables", len(homey.variables), 6)
		for id, want := range map[string]string{other.ID: `"4711"`, first.ID: "1", twin.ID: "1"} {
			Equal(t, id, string(homey.variables[id].Value), want)
		}
	})
}

func TestHomeyVariablesSayWhatIsInTheWay(t *testing.T) {
	inNewHome(t, "homey-variablen", func(_ *testing.T, h home) {
		h.system.(*homeyLogic).add(variable{Name: "Zählwerk anna Anstehend", Type: "string", Value: []byte(`"x"`)})
		h.probe().Want(http.StatusOK, "“Zählwerk anna Anstehend” already, but it is no number")
		h.wire.Answer(webPage)
		h.probe().Want(http.StatusOK, "no list of variables")
	})
}

func TestAnErrorInIOBrokersReplyIsAFailure(t *testing.T) {
	inNewHome(t, "iobroker", func(t *testing.T, h home) {
		for _, name := range counter.Names[:3] {
			h.system.(*simpleAPI).put(h.name(name), "null")
		}
		h.push(some)
		h.probe().Has("ok", "false", "status", "200").Want(http.StatusOK, "did not set all states", "anna.ueberfaellig")
		const state = "0_userdata.0.zaehlwerk.anna."
		Equal(t, "request", h.wire.One().URI,
			"/setBulk?"+state+"neuePost=4&"+state+"zuErledigen=3&"+state+"anstehend=2&"+state+"ueberfaellig=1&ack=true")

		h.wire.Answer(webPage)
		h.probe().Has("ok", "false").Want(http.StatusOK, "not from the simple-api adapter")
	})
}

func TestOpenHABNamesTheItemAtFault(t *testing.T) {
	inNewHome(t, "openhab", func(_ *testing.T, h home) {
		h.probe().Has("status", "404").Want(http.StatusOK, "no item Zaehlwerk_anna_neuePost")
		h.Check(h.system.install(h.handover()))
		h.system.(*openHAB).put("Zaehlwerk_anna_anstehend", "OFF")
		h.probe().Has("status", "400").Want(http.StatusOK, "Zaehlwerk_anna_anstehend does not take a number")
		h.edit(`{"empfaenger":"standard","url":"http://openhab.lan:8080/rest/items/x/state"}`)
		h.probe().Has("ok", "false").Want(http.StatusOK, "Check the kind of receiver")
	})
}

func TestAPortThatIsNoBrokerIsNamed(t *testing.T) {
	inNewHome(t, "mqtt", func(_ *testing.T, h home) {
		h.script.breakAfter(0, false)
		h.probe().Want(http.StatusOK, "mqtts rather than mqtt")

		listener := h.Net.Listen("mqtt://broker.lan:22")
		go func() {
			conn, _ := listener.Accept()
			go io.Copy(io.Discard, conn) //nolint:errcheck // it ends with the connection
			_, _ = io.WriteString(conn, "SSH-2.0-OpenSSH_9.2\r\n")
		}()
		h.edit(`{"url":"mqtt://broker.lan:22"}`)
		h.probe().Want(http.StatusOK, "belong to another program")
		h.edit(`{"url":"mqtt://broker.lan:1884"}`)
		h.probe().Want(http.StatusOK, "refused the connection")
	})
}

func TestPlainMQTTNeverLeavesTheHomeNetwork(t *testing.T) {
	inNewHome(t, "mqtt", func(t *testing.T, h home) {
		h.Net.Name("broker.lan", "203.0.113.9")
		h.probe().Want(http.StatusOK, "outside the home network")
		Equal(t, "addresses dialled", len(h.Net.Dialled()), 0)
	})
}

func TestNtfysLimitIsNamedAndItsLoginStaysOutOfTheHandover(t *testing.T) {
	inNewHome(t, "ntfy", func(t *testing.T, h home) {
		h.wire.Answer(Status(http.StatusTooManyRequests))
		h.probe().Want(http.StatusOK, "limit is reached")
		h.edit(`{"url":"http://ntfy.lan/post/?auth=abc"}`)
		Equal(t, "handover", strings.TrimSpace(h.handover()), "http://ntfy.lan/post")
	})
}

func TestALoginDoesNotFollowTheAddressToAnotherOrigin(t *testing.T) {
	inHome(t, "openhab", func(t *testing.T, h home) {
		other := h.Receiver("http://openhab.lan:8081")
		h.edit(`{"url":"http://openhab.lan:8081"}`).Has("hatZugang", "false")
		Equal(t, "Authorization", other.Want(4)[0].Header.Get("Authorization"), "")
	})
}
