package harness

import "testing"

// NewClient returns a client for a server that [Serve] did not start.
func NewClient(t testing.TB, url, key string) Client { return Client{t: t, URL: url, Key: key} }
