package outbound_test

import (
	"net/url"
	"strings"
	"testing"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/transport/outbound"
)

// refusal returns the key of an error's sentence, and "" for none.
func refusal(err error) string {
	if err == nil {
		return ""
	}
	return fault.Of(err).Message.Key
}

var normalised = map[string]string{
	"HTTP://Homey.LAN.:80/x":                  "http://homey.lan/x",
	" \ufeff<https://example.org:443/A?b=C> ": "https://example.org/A?b=C",
	"„http://nas:8080“\r\n":                   "http://nas:8080",
	"http://nas/post\u200e":                   "http://nas/post",
	"\u202a\"http://nas/post\"\u202c":         "http://nas/post",
	"http://n\u200bas:80\u206080/po\u00adst":  "http://nas:8080/post",
	"http://nas:":                             "http://nas",
	"http://nas:0080":                         "http://nas",
	"https://nas:80":                          "https://nas:80",
	"http://nas:180":                          "http://nas:180",
	"mqtts://broker:8883":                     "mqtts://broker",
	"http://BÜRO.lan":                         "http://xn--bro-hoa.lan",
	"http://node_red:1880":                    "http://node_red:1880",
	"http://[FD00:0:0::0080]:80/":             "http://[fd00::80]/",
	"http://[::ffff:192.168.1.4]":             "http://192.168.1.4",
	"http://192.168.1.4./":                    "http://192.168.1.4/",
	`http://nas/neue post?a=b c&ü="%20`:       "http://nas/neue%20post?a=b%20c&%C3%BC=%22%20",
	"http://nas/a%2Fb":                        "http://nas/a%2Fb",
}

var refused = map[string]string{
	"":                                "input.missing",
	"192.168.1.40:1880":               "address.no_scheme",
	"ftp://nas":                       "address.scheme",
	"http://homey.lan@example.org":    "address.user_info",
	`http://homey.lan\@example.org`:   "address.unreadable",
	"http://nas/#":                    "address.fragment",
	"http://nas:0":                    "address.port",
	"http://nas:65536":                "address.port",
	"http://nas:99999999999999999999": "address.port",
	"http://":                         "address.host",
	"http://%80":                      "address.host",
	"http://a..lan":                   "address.host",
	"http://192.168.1.400":            "address.host",
	"http://192.168.01.4":             "address.host",
	"http://2130706433":               "address.host",
	"http://[fd00::1%25eth0]":         "address.host",
	"http://na s":                     "address.unreadable",
	"http://nas/50%":                  "address.unreadable",
	"http://nas/a\r\nHost: b":         "input.one_line",
	"http://nas/" + strings.Repeat("a", 1990): "input.too_long",
	"http://nas/" + strings.Repeat("ä", 1000): "input.too_long",
}

func TestAddressesAreNormalised(t *testing.T) {
	for typed, want := range normalised {
		address, err := outbound.ParseAddress("url", typed)
		Equal(t, typed, address.String()+refusal(err), want)
	}
}

func TestBadAddressesAreRefusedWithTheirCause(t *testing.T) {
	for typed, want := range refused {
		_, err := outbound.ParseAddress("url", typed)
		Equal(t, typed, refusal(err), want)
	}
}

// FuzzParseAddress holds that what is stored reads the same again, and leads
// to the origin that was approved.
func FuzzParseAddress(f *testing.F) {
	for _, table := range []map[string]string{normalised, refused} {
		for typed := range table {
			f.Add(typed)
		}
	}
	f.Fuzz(func(t *testing.T, typed string) {
		address, err := outbound.ParseAddress("url", typed)
		if err != nil {
			Equal(t, "kind of fault", fault.Of(err).Kind, fault.Invalid)
			return
		}
		again, err := outbound.ParseAddress("url", address.String())
		Equal(t, "a second time", again.String()+refusal(err), address.String())
		Equal(t, "its origin", again.Origin, address.Origin)
		alone, _ := outbound.ParseAddress("url", address.Origin.String())
		Equal(t, "the origin alone", alone.Origin, address.Origin)
		requested, err := url.Parse(address.String())
		if err != nil {
			t.Fatal(err)
		}
		Equal(t, "the host that net/http dials", requested.Hostname(), address.Origin.Host)
		if uri := requested.RequestURI(); strings.ContainsAny(uri, " \t\r\n") {
			t.Errorf("the request line would hold white space: %q", uri)
		}
	})
}
