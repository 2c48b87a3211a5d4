package site_test

import (
	"net/http"
	"net/http/httptest"
	"net/netip"
	"testing"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/config"
	"zaehlwerk/app/server/site"
)

func TestTheCallerIsTheNearestAddressThatIsNoTrustedProxy(t *testing.T) {
	s := site.New(nil, ":8420", []netip.Prefix{netip.MustParsePrefix("172.17.0.0/16")})
	for _, c := range []struct {
		peer      string
		forwarded []string
		want      string
	}{
		{"192.168.1.5:1", []string{"203.0.113.1"}, "192.168.1.5"},
		{"172.17.0.2:1", nil, "172.17.0.2"},
		{"172.17.0.2:1", []string{"unknown"}, "172.17.0.2"},
		{"[::ffff:172.17.0.2]:1", []string{"::ffff:203.0.113.1"}, "203.0.113.1"},
		{"172.17.0.2:1", []string{"10.9.9.9, 203.0.113.1 ,172.17.0.3"}, "203.0.113.1"},
		{"172.17.0.2:1", []string{"10.9.9.9", "2001:db8::1"}, "2001:db8::1"},
		{"172.17.0.2:1", []string{"203.0.113.1:50123"}, "203.0.113.1"},
		{"172.17.0.2:1", []string{"[2001:db8::1]:50123"}, "2001:db8::1"},
	} {
		r := httptest.NewRequest(http.MethodGet, "/", nil)
		r.RemoteAddr, r.Header["X-Forwarded-For"] = c.peer, c.forwarded
		Equal(t, c.peer, s.Caller(r).String(), c.want)
	}
}

func TestTheAPIBelowASubPathWhetherOrNotTheProxyStripsIt(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna := w.Admin("anna")
		for _, prefix := range []string{"", "/zw"} {
			link := anna.Do("GET "+prefix+"/api/v1/werkbank/protokoll?limit=1", "").Want(200).Header.Get("Link")
			Equal(t, "Link", link, `<https://nas.example.org/zw/api/v1/werkbank/protokoll?limit=1&nach=2>; rel="next"`)
			anna.Do("GET "+prefix+"/api/openapi.json", "").Has("servers.0.url", "https://nas.example.org/zw")
		}
	}, func(f *config.Flags) { f.URL = "HTTPS://NAS.example.org/zw/" })
}
