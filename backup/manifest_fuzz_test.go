package backup

import (
	"encoding/json"
	"maps"
	"testing"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
)

// FuzzManifest takes only a manifest that this version can restore, and refuses any other in words.
func FuzzManifest(f *testing.F) {
	f.Add(`{"program":"zaehlwerk","format":1,"version":"1.0","created":"2027-01-12T06:30:00Z",` +
		`"schema":1,"sha256":"00","settings":{"TZ":"UTC"}}`)
	f.Add(`{"program":"zaehlwerk","format":2,"version":"9.0","created":7}`)
	f.Add(`{"program":"zaehlwerk","format":1,"schema":999999}`)
	f.Add(`{"program":"zaehlwerk","format":-1,"schema":1}`)
	f.Add(`{"program":"other","format":1,"schema":1}`)
	f.Add(`null`)
	f.Fuzz(func(t *testing.T, text string) {
		m, err := parseManifest([]byte(text))
		if err != nil {
			if !fault.Is(err, fault.Invalid) {
				t.Fatalf("the refusal is not one for users: %v", err)
			}
			return
		}
		if m.Program != program || m.Format != format || m.Schema < 1 || m.Schema > db.LatestVersion() {
			t.Fatalf("it took %+v", m)
		}
		m.Created = m.Created.UTC() // as in every manifest that is written
		written, err := json.Marshal(m)
		if err != nil {
			return // its year has no spelling in UTC
		}
		again, err := parseManifest(written)
		if err != nil || again.SHA256 != m.SHA256 || !again.Created.Equal(m.Created) ||
			!maps.Equal(again.Settings, m.Settings) {
			t.Fatalf("%s reads as %+v (%v), want %+v", written, again, err, m)
		}
	})
}
