package receiver_test

import (
	"encoding/json"
	"net/url"
	"path"
	"regexp"
	"strings"
	"testing"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/field"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/transport/outbound"
	"zaehlwerk/app/webhook/receiver"
)

func traitsOf(name string) receiver.Traits {
	kind, _ := receiver.Named(name)
	return kind.Traits()
}

// withPrefix returns a kind whose prefix was typed and checked, and that prefix.
func withPrefix(name, typed string, owner receiver.Owner) (receiver.Kind, string, error) {
	kind, _ := receiver.Named(name)
	err := field.Values{}.With("praefix", typed).Fill(kind, name, receiver.Fields)
	if err == nil {
		err = kind.Check(owner)
	}
	return kind, field.ToForm(kind).Get("praefix"), err
}

func prefixOf(name, typed string, owner receiver.Owner) (string, error) {
	_, prefix, err := withPrefix(name, typed, owner)
	return prefix, err
}

func tidied(kind, raw string) (string, error) {
	address, err := outbound.ParseAddress("url", raw)
	if tidy := traitsOf(kind).Address; err == nil && tidy != nil {
		address, err = tidy(address)
	}
	return address.String(), err
}

// orRefusal returns the result, or the key of the refusal.
func orRefusal(result string, err error) string {
	if err != nil {
		return fault.Of(err).Message.Key
	}
	return result
}

func TestAddressesAsPeoplePasteThem(t *testing.T) {
	for _, c := range []struct{ kind, typed, want string }{
		{"homeassistant", "http://HA.lan:8123/api/webhook/-aB_1/", "http://ha.lan:8123/api/webhook/-aB_1"},
		{"homeassistant", "http://ha.lan:8123/api/webhooks/post", "homeassistant.address"},
		{"homeassistant", "http://ha.lan:8123/webhook/post", "homeassistant.address"},
		{"homeassistant", "http://ha.lan/api/webhook/a%22%0Ab:%20c", "homeassistant.address"},
		{"homeassistant", "http://ha.lan/api/webhook/{{states}}", "homeassistant.address"},
		{"homey", "http://homey.lan/webhook?event=post&tag=", "http://homey.lan/webhook?event=post"},
		{
			"homey", "http://homey.lan/webhook/?t%61g=1&event=neue post&tag",
			"http://homey.lan/webhook?event=neue%20post",
		},
		{"homey", "https://webhook.homey.app/5f3/post/?tag=x", "https://webhook.homey.app/5f3/post"},
		{"homey", "https://webhook.homey.app/5f3/?tag=x", "homey.no_event"},
		{"homey", "http://homey.lan:4859/webhook?event=post", "http://homey.lan:4859/webhook?event=post"},
		{"homey", "http://homey.lan/", "homey.no_event"},
		{"homey", "http://homey.lan/api/manager/logic/webhook/", "homey.no_event"},
		{"homey-variablen", "http://homey.lan/api/manager/logic/variable", "http://homey.lan"},
		{"iobroker", "http://iob.lan:8087/?", "http://iob.lan:8087"},
		{"iobroker", "http://iob.lan:8082/simple-api.0/setBulk/", "http://iob.lan:8082/simple-api.0"},
		{"iobroker", "http://iob.lan:8087/toggle/hm-rpc.0.door", "http://iob.lan:8087"},
		{"iobroker", "http://iob.lan:8087/x/../%74oggle%2Fhm-rpc.0.door", "http://iob.lan:8087"},
		{"iobroker", "http://iob.lan:8087/?hm-rpc.0.door=1", "address.query"},
		{"openhab", "http://openhab.lan:8080/rest/items/", "http://openhab.lan:8080"},
		{"openhab", "https://example.org/openhab/", "https://example.org/openhab"},
		{"mqtt", "MQTT://Broker.lan:1883/", "mqtt://broker.lan"},
		{"mqtt", "mqtt://broker.lan/haus/post", "mqtt.path"},
		{"ntfy", "https://ntfy.sh/post/", "https://ntfy.sh/post"},
		{"ntfy", "https://ntfy.sh/meine post", "ntfy.topic"},
	} {
		got := orRefusal(tidied(c.kind, c.typed))
		Equal(t, c.kind+" "+c.typed, got, c.want)
		if strings.Contains(got, "://") {
			Equal(t, "a second time", orRefusal(tidied(c.kind, got)), got)
		}
	}
}

func TestPrefixesThatAReceiverWouldNotTakeAreRefused(t *testing.T) {
	for _, c := range []struct{ kind, typed, want string }{
		{"iobroker", "0_userdata.0.Büro.", "0_userdata.0.Büro"},
		{"iobroker", "a=1&door", "iobroker.prefix"},
		{"iobroker", "a..b", "iobroker.prefix"},
		{"openhab", "Post_", "Post"},
		{"openhab", "1a", "openhab.prefix"},
		{"openhab", "Büro", "openhab.prefix"},
		{"openhab", "../things/x", "openhab.prefix"},
		{"mqtt", `"haus/neue post/"`, "haus/neue post"},
		{"mqtt", "haus/#", "mqtt.prefix"},
		{"mqtt", "haus/+/post", "mqtt.prefix"},
		{"mqtt", "$SYS/x", "mqtt.prefix"},
		{"mqtt", "homeassistant/light/flur/config", "mqtt.discovery_topic"},
		{"homey-variablen", `Post "A" & B`, `Post "A" & B`},
	} {
		Equal(t, c.kind+" "+c.typed, orRefusal(prefixOf(c.kind, c.typed, receiver.Owner{ID: "1", Name: "anna"})),
			c.want)
	}
}

func TestDefaultPrefixesDifferBetweenUsersAndCanBeSavedAgain(t *testing.T) {
	long := strings.Repeat("a", 79)
	names := []string{"Anna", "Jörg", "Joerg", "joerg_2", "joerg 2", "李", "王", "+/#", long + "a", long + "b"}
	for _, kind := range receiver.Kinds {
		name, seen := kind.Traits().Name, map[string]bool{}
		for i := 0; field.Of(kind).Has("praefix") && i < len(names); i++ {
			owner := receiver.Owner{ID: asJSON(i + 1), Name: names[i]}
			prefix := orRefusal(prefixOf(name, "", owner))
			if again, err := prefixOf(name, prefix, owner); seen[prefix] || again != prefix || len(prefix) > 80 {
				t.Errorf("%s: %q gets %q, which is taken, too long or refused (%v)", kind.Traits().Name, owner.Name,
					prefix, err)
			}
			seen[prefix] = true
		}
	}
}

func TestLoginsAsPeoplePasteThem(t *testing.T) {
	for typed, want := range map[receiver.Login]string{
		{Token: `Authorization: Bearer "abc"`}: `{"token":"abc"}`,
		{Token: " Bearer abc\n"}:               `{"token":"abc"}`,
		{User: " anna ", Password: "a:b"}:      `{"benutzer":"anna","passwort":"a:b"}`,
		{Token: "abc\r\nX-Admin: 1"}:           "input.one_line",
		{User: "a\x00", Password: "b"}:         "input.one_line",
		{Token: "abc", User: "anna"}:           "login.both",
		{Password: "b"}:                        "login.no_user",
		{User: "anna:admin", Password: ""}:     "login.colon",
	} {
		login, err := typed.Clean()
		Equal(t, asJSON(typed), orRefusal(asJSON(login), err), want)
	}
}

// FuzzTextStaysText puts any text where a user can, and reads what is made of it as the receiver would.
func FuzzTextStaysText(f *testing.F) {
	for _, text := range []string{
		"post", "Büro", "null", "0123", "a b", `a"b`, "a'b", "a\nb: c", "a%0Ab", "a%22", "{{ 1 }}",
		"a&b=c", "a%26tag=c", "../x", "a%3Fb", "a/+", `a\`, "*a", "a%00",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		handover := func(name string, target receiver.Target) string {
			kind, _ := receiver.Named(name)
			return kind.Handover(target).Text
		}
		if address, err := tidied("homeassistant", "http://ha.lan/api/webhook/"+text); err == nil {
			var ha homeAssistant
			u, _ := url.Parse(address)
			if err := ha.install(handover("homeassistant", receiver.Target{URL: address})); err != nil {
				t.Fatal(err)
			}
			Equal(t, "webhook_id", ha.config.Template[0].Triggers[0].ID, path.Base(u.Path))
			Equal(t, "sensors", len(ha.config.Template[0].Sensor), 4)
		}
		if address, err := tidied("homey", "http://homey.lan/webhook?event="+text); err == nil {
			u, _ := url.Parse(address)
			Equal(t, "tags in "+address, len(u.Query()["tag"]), 0)
		}
		if address, err := tidied("standard", "http://nodered.lan/"+text); err == nil {
			flow := handover("standard", receiver.Target{URL: address})
			Equal(t, "reading "+flow, json.Unmarshal([]byte(flow), &[]struct{}{}), nil)
		}
		if kind, prefix, err := withPrefix("openhab", text, receiver.Owner{}); err == nil {
			var items openHAB
			if err := items.install(kind.Handover(receiver.Target{}).Text); err != nil {
				t.Fatal(err)
			}
			Equal(t, "item", items.shows(url.PathEscape(prefix)+"_"+string(counter.NewMail)), "NULL")
		}
		if prefix, err := prefixOf("iobroker", text, receiver.Owner{}); err == nil { // it unescapes before it splits
			Equal(t, "query syntax in "+prefix, regexp.MustCompile(`[&=?#%+* ]`).FindString(prefix), "")
		}
		if topic, err := prefixOf("mqtt", text, receiver.Owner{}); err == nil {
			Equal(t, "wildcards in "+topic, regexp.MustCompile(`[+#$\x00]`).FindString(topic), "")
		}
	})
}
