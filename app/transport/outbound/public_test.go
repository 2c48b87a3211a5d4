package outbound_test

import (
	"net/netip"
	"strings"
	"testing"

	"zaehlwerk/app/transport/outbound"
)

func TestPublicGuard(t *testing.T) {
	exempt := outbound.Public{Exempt: []netip.Prefix{netip.MustParsePrefix("10.1.0.0/16")}}
	for addresses, allowed := range map[string]bool{
		"93.184.216.34 ::ffff:93.184.216.34 2a00:1450::1 64:ff9b::5db8:d822 100.128.0.1 172.32.0.1": true,
		"10.1.2.3 ::ffff:10.1.2.3": true,
		"10.2.0.1 172.16.0.1 192.168.0.1 127.0.0.1 169.254.1.1 100.64.0.1 0.1.2.3 0.0.0.0": false,
		"192.0.0.8 198.18.0.1 203.0.113.9 224.0.0.1 240.0.0.1 255.255.255.255":             false,
		":: ::1 fe80::1%eth0 fd00::1 fec0::1 ff02::1 2001:db8::1 2001::1":                  false,
		"::ffff:192.168.0.1 ::192.168.0.1 64:ff9b::c0a8:1 64:ff9b:1::1 2002:c0a8:1::1":     false,
	} {
		for address := range strings.FieldsSeq(addresses) {
			ip := netip.MustParseAddr(address)
			if err := exempt.Guard(ip, true); (err == nil) != allowed {
				t.Errorf("%s: got %v, want allowed to be %t", address, err, allowed)
			}
			if err := exempt.Guard(ip, false); err == nil || !strings.Contains(err.Error(), "WEBHOOK_ALLOW_HTTP") {
				t.Errorf("%s without TLS: got %v, want a refusal that names the setting", address, err)
			}
		}
	}
}
