package outbound_test

import (
	"context"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/transport/outbound"
)

const secretPath = "/api/webhook/TOKEN?key=TOKEN"

func wantText(t *testing.T, what, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%s says %q, want %q in it", what, text, part)
	}
}

// wantCause also holds that what logs and mails may say gives nothing of the address away.
func wantCause(t *testing.T, outcome outbound.Outcome, want string) {
	t.Helper()
	wantText(t, "the cause", outcome.Cause.In(i18n.English), want)
	if discreet := outcome.Discreet().In(i18n.English); discreet == "" || strings.Contains(discreet, "TOKEN") {
		t.Errorf("a log would say %q", discreet)
	}
}

func TestFailedConnectionsAreDiagnosed(t *testing.T) {
	for origin, want := range map[string]string{
		"http://typo.lan":            "typo.lan was not found. Check its spelling or use the IP address",
		"http://homeassistant.local": "mDNS does not cross its bridge",
		"https://home.example.org":   "DNS rebind protection",
		"http://localhost:1880":      "localhost is the container itself",
		"http://[::1]:1880":          "localhost is the container itself",
		"http://192.168.1.9":         "192.168.1.9 refused the connection",
		"http://off.lan":             "Is the device on",
		"http://silent.lan":          "no reply came within 5 s",
		"http://reset.lan":           "closed the connection without a reply",
		"http://ssh.lan":             "belong to another program",
		"https://plain.lan:80":       "This port probably does not encrypt",
		"https://ssh.lan:80":         "does not encrypt on this port",
	} {
		t.Run(origin, func(t *testing.T) {
			onNetwork(t, func(t *testing.T, n network) {
				n.Name("localhost", "127.0.0.1")
				n.Listen("http://off.lan")
				n.Serve("http://reset.lan", http.HandlerFunc(Reset))
				serveRaw(t, n.Network, "http://plain.lan", func(conn net.Conn) { _, _ = conn.Read(make([]byte, 1)) })
				serveRaw(t, n.Network, "http://silent.lan", says(""))
				serveRaw(t, n.Network, "http://ssh.lan", says("SSH-2.0-TOKEN\r\n"))
				wantCause(t, n.post(origin+secretPath), want)
			})
		})
	}
}

func TestASilentNameServerIsNamed(t *testing.T) {
	onNetwork(t, func(t *testing.T, n network) {
		silent := n.Outbound()
		silent.Lookup = func(ctx context.Context, host string) ([]netip.Addr, error) {
			httptrace.ContextClientTrace(ctx).DNSStart(httptrace.DNSStartInfo{}) // as package net does
			<-ctx.Done()
			return nil, &net.DNSError{Name: host, IsTimeout: true}
		}
		n.client = outbound.NewClient(silent, outbound.Home{}.Guard, nil, time.Now)
		wantCause(t, n.post("https://ntfy.example.org"), "No name server answered")
	})
}

func TestRepliesAreDiagnosed(t *testing.T) {
	for _, c := range []struct {
		status int
		skew   time.Duration
		want   string
	}{
		{401, 0, "Check the secret or the login"},
		{403, 2 * time.Minute, "Check the secret or the login"},
		{401, 7 * time.Minute, "clocks differ by 7 minutes"},
		{403, -time.Hour, "clocks differ by 60 minutes"},
		{404, 0, "that path does not exist"},
		{405, 0, "kind of receiver"},
		{415, 0, "kind of receiver"},
		{503, time.Hour, "an error (HTTP 503)"},
	} {
		onNetwork(t, func(t *testing.T, n network) {
			n.Serve("http://nas.lan", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Date", time.Now().Add(c.skew).UTC().Format(http.TimeFormat))
				http.Error(w, "TOKEN", c.status)
			}))
			outcome := n.post("http://nas.lan" + secretPath)
			wantCause(t, outcome, c.want)
			Equal(t, "status", outcome.Status, c.status)
			wantText(t, "a mail", outcome.Discreet().In(i18n.English), c.want)
		})
	}
}

func TestOnlyAMoveIsAnAddressToEnter(t *testing.T) {
	const move, login = "enter the final address", "usually a login page"
	for _, c := range []struct{ from, location, want string }{
		{secretPath, "https://nas.lan" + secretPath, move},
		{secretPath, "http://new.lan:8080/below/api/webhook/TOKEN/", move},
		{"", "https://nas.lan/", move},
		{secretPath, "/login", login},
		{secretPath, "/oauth2/start?rd=" + secretPath, login},
		{secretPath, "https://auth.lan/#" + secretPath, login},
		{secretPath, "/api/webhook/TOKEN?login=1", login},
		{"/", "https://auth.lan/?rd=http://nas.lan/", login},
		{"/", "https://auth.lan/", login},
		{"/", "/anmelden", login},
	} {
		for _, status := range []int{301, 302, 303, 307, 308} {
			onNetwork(t, func(t *testing.T, n network) {
				n.Serve("http://nas.lan", http.RedirectHandler(c.location, status))
				outcome := n.post("http://nas.lan" + c.from)
				wantCause(t, outcome, c.want)
				wantText(t, "a mail", outcome.Discreet().In(i18n.English), c.want)
			})
		}
	}
}
