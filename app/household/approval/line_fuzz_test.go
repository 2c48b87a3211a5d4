package approval

import (
	"slices"
	"testing"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
)

// FuzzLines holds that a list is refused with a cause, or saved in a form that a second save leaves alone.
func FuzzLines(f *testing.F) {
	for _, seed := range []string{
		"HTTP://Homey.LAN.:80/x homey\r\n\r\nhttps://büro.example.org,", "http://[::ffff:10.0.0.1]:1880/#x",
		"\u200b \u00a0", `""`, "#",
		"mqtt://broker;mqtts://b", "/srv/../scans/", "http://a.lan:0080", "/a://b", "/00 /", "/a / /",
	} {
		f.Add(seed)
	}
	lists := []*List{
		Targets(Dependencies{}, map[string]bool{"homey": true, "standard": false}), Sources(Dependencies{}),
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, list := range lists {
			lines, err := list.parse(input.Lines(text))
			if fault.Is(err, fault.Internal) {
				t.Fatal(err)
			}
			again, err := list.parse(lines.Strings())
			if !slices.Equal(again.Strings(), lines.Strings()) {
				t.Errorf("%q becomes %q: %v", lines.Strings(), again.Strings(), err)
			}
		}
	})
}
