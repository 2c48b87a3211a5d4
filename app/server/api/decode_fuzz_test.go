package api

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"testing"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/entry"
	"zaehlwerk/app/source"
	"zaehlwerk/app/webhook"
)

// FuzzDecode holds that any body is read or refused with a cause.
func FuzzDecode(f *testing.F) {
	for _, seed := range []string{
		"", " null ", `{"neuePost":4.0}`, "\ufeff{\"art\":\"post\",\"titel\":null}\r\n", "\xff\xfe{\x00}\x00",
		"\xff\xfe{",
		`{"url":"http://a.lan","zugang":{"token":"x","token":1}}`, `{"zugang":[]}`, `["http://a.lan",null,1]`,
		`{"":{"":{}}}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		for _, target := range []any{
			new(counter.Partial), new(entry.Draft), new(source.Draft), new(webhook.Draft), new([]string),
		} {
			c := call{w: httptest.NewRecorder(), r: httptest.NewRequest(http.MethodPut, "/", bytes.NewReader(body))}
			if err := c.decode(target); fault.Is(err, fault.Internal) {
				t.Errorf("%T: %v", target, err)
			}
		}
	})
}
