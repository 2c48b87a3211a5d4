package harness

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
)

// Client calls the API.
type Client struct {
	URL, Key string
	t        testing.TB
}

// NewClient returns a client for a server that [Serve] did not start.
func NewClient(t testing.TB, url, key string) Client { return Client{t: t, URL: url, Key: key} }

// Call sends a request such as "GET ich/zaehler", below /api/v1/, and ends the
// test unless it succeeds. It decodes the reply into out, unless that is nil,
// and returns the reply's text.
func (c Client) Call(request, body string, out any) string {
	c.t.Helper()
	method, path, _ := strings.Cut(request, " ")
	status, reply := Fetch(c.t, method, c.URL+"/api/v1/"+path, body, "Authorization", "Bearer "+c.Key)
	if status >= http.StatusMultipleChoices {
		c.t.Fatalf("%s: status %d: %s", request, status, reply)
	}
	if out != nil {
		Check(c.t, json.Unmarshal([]byte(reply), out))
	}
	return reply
}

// Fetch sends any request. header is names and values in turn.
func Fetch(t testing.TB, method, url, body string, header ...string) (status int, reply string) {
	t.Helper()
	request, err := http.NewRequest(method, url, strings.NewReader(body))
	Check(t, err)
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	response, err := (&http.Client{Timeout: patience}).Do(request)
	Check(t, err)
	defer response.Body.Close() //nolint:errcheck // it is only read
	data, err := io.ReadAll(response.Body)
	Check(t, err)
	return response.StatusCode, string(data)
}
