package provider

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/transport/outbound"
)

// The limits of each request to the provider.
const (
	replyTime    = 10 * time.Second
	replySize    = 256 << 10
	maxRedirects = 2
)

var errNoReply = errors.New("the provider gave no usable reply")

// call is the requests that one end of a trip makes. As the libraries'
// transport, it sends them under the guard and within the limits.
type call struct {
	*Service
	// failure is the latest request's cause, if it failed. The libraries' errors
	// do not keep it, and may quote a reply that holds a token.
	failure atomic.Pointer[i18n.Message]
}

func (s *Service) call() *call { return &call{Service: s} }

// context has the libraries send their requests through the call.
func (c *call) context(ctx context.Context) context.Context {
	return oidc.ClientContext(ctx, &http.Client{Transport: c, CheckRedirect: checkRedirect})
}

// checkRedirect follows only a request without a secret, and only on its own origin.
// Nextcloud has its discovery behind such a redirect.
func checkRedirect(next *http.Request, earlier []*http.Request) error {
	first := earlier[0]
	sameOrigin := next.URL.Scheme == first.URL.Scheme && next.URL.Host == first.URL.Host
	carriesSecret := first.Method != http.MethodGet || first.Header.Get("Authorization") != ""
	if !sameOrigin || carriesSecret || len(earlier) > maxRedirects {
		return errNoReply
	}
	return nil
}

// RoundTrip implements [http.RoundTripper].
func (c *call) RoundTrip(r *http.Request) (*http.Response, error) {
	request := outbound.Request{Method: r.Method, URL: r.URL.String(), Header: r.Header.Clone(), WholeReply: replySize}
	if r.Body != nil {
		body, err := io.ReadAll(r.Body)
		_ = r.Body.Close() // it is a form in memory
		if err != nil {
			return nil, err
		}
		request.Body = body
	}
	outcome := c.send(r.Context(), request)
	c.failure.Store(new(outcome.Discreet()))
	// A redirect goes on to checkRedirect, and an error's body says which one it is.
	if !outcome.OK() && outcome.Status < http.StatusMultipleChoices {
		return nil, errNoReply
	}
	return &http.Response{
		StatusCode: outcome.Status, Header: outcome.Header, Request: r,
		Body: io.NopCloser(bytes.NewReader(outcome.Body)),
	}, nil
}

func (c *call) send(ctx context.Context, request outbound.Request) outbound.Outcome {
	ctx, cancel := outbound.Within(ctx, replyTime)
	defer cancel()
	return c.deps.Client.Do(ctx, request)
}

// failed words a library's error: by its request's failure if there was one,
// and else by the sentence with that key.
func (c *call) failed(key string) error {
	cause := c.failure.Load()
	if cause == nil || cause.IsZero() {
		return c.fault(key)
	}
	message := i18n.M("provider.down", c.Name()).Then(*cause).Then(i18n.M("provider.check_issuer"))
	return &fault.Error{Kind: fault.Unavailable, Message: message}
}

// fault makes a refusal whose sentence has the provider's name as its first argument.
func (c *call) fault(key string, args ...string) error {
	return fault.New(fault.Forbidden, key, append([]string{c.Name()}, args...)...)
}
