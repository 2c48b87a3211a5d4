package outbound_test

import (
	"fmt"
	"net/http"
	"testing"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/transport/outbound"
)

func admit(t *testing.T, home outbound.Home, raw string) string {
	t.Helper()
	address, err := outbound.ParseAddress("url", raw)
	if err != nil {
		t.Fatal(err)
	}
	return refusal(home.Admit("url", address.Origin))
}

func TestUnencryptedAddressesMustBeAtHome(t *testing.T) {
	for want, hosts := range map[string][]string{
		"": {
			"10.0.0.1", "172.16.0.1", "172.31.255.255", "192.168.1.1", "127.0.0.2",
			"[::1]", "[fd12::1]", "[::ffff:10.0.0.1]",
			"localhost", "nas", "a.home.arpa", "a.b.lan", "a.local", "a.internal", "fritz.box", "NAS.Fritz.Box.",
		},
		"address.not_home": {
			"172.32.0.1", "100.64.0.1", "203.0.113.9", "[2001:db8::1]", "[::ffff:203.0.113.9]",
			"example.org", "homey.lan.example.org", "a.wlan", "notfritz.box",
		},
	} {
		for _, host := range hosts {
			for _, scheme := range []string{"http", "mqtt"} {
				Equal(t, scheme+" "+host, admit(t, outbound.Home{}, scheme+"://"+host), want)
				Equal(t, scheme+"s "+host, admit(t, outbound.Home{}, scheme+"s://"+host), "")
			}
		}
	}
}

func TestTheAdminExtendsTheHomeNetwork(t *testing.T) {
	home, err := outbound.ParseHome("", ` "*.TS.net., 100.64.0.7/10; 2001:db8::1 ::ffff:198.51.100.0/120" `)
	if err != nil {
		t.Fatal(err)
	}
	for host, want := range map[string]string{
		"pi.tail1.ts.net": "", "100.127.0.1": "", "[2001:db8::1]": "", "198.51.100.7": "",
		"cats.net": "address.not_home", "100.128.0.1": "address.not_home", "[2001:db8::2]": "address.not_home",
	} {
		Equal(t, host, admit(t, home, "http://"+host), want)
	}
	for _, bad := range []string{"10.0.0.0/33", "*", "http://ts.net", "10.0.0"} {
		_, err := outbound.ParseHome("", bad)
		Equal(t, bad, refusal(err), "address.home_entry")
	}
}

func TestSomeAddressesAreNeverDialled(t *testing.T) {
	everything, _ := outbound.ParseHome("", "0.0.0.0/0,::/0")
	for _, ip := range []string{
		"169.254.1.1", "::ffff:169.254.1.1", "fe80::1", "224.0.0.1", "ff02::1",
		"0.0.0.0", "0.1.2.3", "::", "255.255.255.255",
	} {
		onNetwork(t, func(t *testing.T, n network) {
			n.client = outbound.NewClient(n.Outbound(), everything.Guard, nil, nil)
			n.Name("nas.lan", ip)
			Equal(t, ip+" over http", n.post("http://nas.lan").Cause.Key, "address.never")
			Equal(t, ip+" over https", n.post("https://nas.lan").Cause.Key, "address.never")
			Equal(t, "addresses dialled", len(n.Dialled()), 0)
		})
	}
	Equal(t, "typed", admit(t, everything, "https://169.254.1.1"), "address.never")
}

func TestTheGuardDecidesAtEachConnection(t *testing.T) {
	onNetwork(t, func(t *testing.T, n network) {
		n.Name("homey.lan", "192.168.1.50")
		n.Serve("http://homey.lan", Status(http.StatusOK))
		Equal(t, "at home", n.post("http://homey.lan").Cause.Key, "")

		n.client.Close()
		n.Name("homey.lan", "::ffff:203.0.113.9")
		Equal(t, "moved away", n.post("http://homey.lan").Cause.Key, "outbound.leaves_home")
		Equal(t, "dialled", fmt.Sprint(n.Dialled()), "[192.168.1.50:80]")
	})
}

func TestPrivateIPv4IsTriedFirstAndForbiddenAddressesNever(t *testing.T) {
	onNetwork(t, func(t *testing.T, n network) {
		n.Name("nas.lan", "2001:db8::5", "fe80::5%eth0", "fd00::5", "203.0.113.5", "192.168.1.5")
		n.Serve("http://[fd00::5]", Status(http.StatusOK))
		Equal(t, "cause", n.post("http://nas.lan").Cause.Key, "")
		Equal(t, "dialled", fmt.Sprint(n.Dialled()), "[192.168.1.5:80 [fd00::5]:80]")
	})
}

func TestASilentAddressLeavesTimeForTheNext(t *testing.T) {
	onNetwork(t, func(t *testing.T, n network) {
		n.Name("nas.lan", "172.17.0.1", "192.168.1.5")
		n.Listen("http://172.17.0.1") // and never accepts
		n.Serve("http://192.168.1.5", Status(http.StatusOK))
		Equal(t, "cause", n.post("http://nas.lan").Cause.Key, "")
	})
}

func TestAnApprovalCoversItsOriginAndNoLookalike(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben")
		anna.Do("PUT werkbank/ziele", `["http://homey.lan"]`).Want(http.StatusOK)
		for _, url := range []string{
			"http://homey.lan:8080", "https://homey.lan",
			"http://homey.lan.example.org", "http://homey.lan@example.org",
		} {
			ben.Do("POST ich/webhooks", fmt.Sprintf(`{"url":%q}`, url)).Want(http.StatusUnprocessableEntity)
		}
		w.Net.Name("homey.lan", "::ffff:203.0.113.9")
		hook := ben.Webhook("HTTP://Homey.LAN.:80/x")
		ben.Do("GET "+hook.Path, "").Has("url", "http://homey.lan/x").Want(http.StatusOK, "leads to 203.0.113.9")
		Equal(t, "addresses dialled", len(w.Net.Dialled()), 0)
	})
}
