package outbound

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/x509"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"zaehlwerk/app/base/i18n"
)

const (
	// KeptReply is how much of a reply is read when only its status counts.
	KeptReply = 1024
	// replyGrace is how long that much may take to come.
	replyGrace = 250 * time.Millisecond

	idleConnections = 128
)

// Client sends requests under a guard. It follows no redirect, keeps no
// cookie, unpacks no reply unasked and ignores proxy variables.
type Client struct {
	network   Network
	guard     Guard
	roots     *x509.CertPool
	clock     func() time.Time
	transport *http.Transport
}

// NewClient makes a client. With nil roots it trusts the system's authorities.
// clock is the wall clock, to compare with a receiver's.
func NewClient(network Network, guard Guard, roots *x509.CertPool, clock func() time.Time) *Client {
	c := &Client{network: network, guard: guard, roots: roots, clock: clock}
	// With its own dialer the transport speaks HTTP/1.1 only, which keeps the
	// spelling of header names.
	c.transport = &http.Transport{
		DialContext:            c.dialFunc(false),
		DialTLSContext:         c.dialFunc(true),
		DisableCompression:     true,
		MaxIdleConns:           2 * idleConnections,
		MaxIdleConnsPerHost:    idleConnections,
		IdleConnTimeout:        20 * time.Second,
		MaxResponseHeaderBytes: 64 << 10,
	}
	return c
}

// Close drops the idle connections.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

// Request is one HTTP request.
type Request struct {
	Method string
	URL    string
	Header http.Header // names go out as they are spelt; Do adds to it
	Body   []byte
	// WholeReply, if not zero, says that the reply's body matters: it must
	// arrive in time and have at most this many bytes.
	WholeReply int64
	// Gzip asks for a packed reply. The limits then hold for the unpacked bytes.
	Gzip bool
	// PrivateQuery says that the query holds a user's numbers. Admins see the
	// cause of a failure, so a redirect is then named without its query.
	PrivateQuery bool
}

// Outcome is how a request went.
type Outcome struct {
	Status int // 0 without an answer
	Header http.Header
	Body   []byte
	// Cause says why it failed and what to do. It is zero for a success.
	Cause i18n.Message
	// Unconfirmed marks a success that the other side would not prove.
	Unconfirmed bool
	// Refusal is set by a caller that understands the other side's failures.
	Refusal Refusal
}

// Refusal is a failure that says more than "try again soon". The zero value is none.
type Refusal int

// The refusals.
const (
	Gone      Refusal = iota + 1 // the address will never take a message again
	OverQuota                    // the other side works, and takes messages again when its day is over
)

// OK reports a success.
func (o Outcome) OK() bool { return o.Cause.IsZero() }

// Discreet is the cause without anything that the other side sent, which may
// quote the address's path. It is what logs and mails may say.
func (o Outcome) Discreet() i18n.Message {
	mayQuote := func(arg string) bool { return strings.Trim(arg, "0123456789") != "" }
	switch {
	case o.Cause.Key == moved:
		return i18n.M("outbound.redirects", strconv.Itoa(o.Status))
	case o.Status/100 == 3:
		return i18n.M("outbound.detours", strconv.Itoa(o.Status))
	case o.Status != 0 && (slices.ContainsFunc(o.Cause.Args, mayQuote) || len(o.Cause.More) > 0):
		return i18n.M("outbound.status", strconv.Itoa(o.Status))
	}
	return o.Cause
}

// progress is how far a request got, which tells one time-out from another.
type progress struct{ resolving, connected atomic.Bool }

func (p *progress) trace() *httptrace.ClientTrace {
	return &httptrace.ClientTrace{
		GetConn:  func(string) { p.connected.Store(false) }, // a repeat starts over
		DNSStart: func(httptrace.DNSStartInfo) { p.resolving.Store(true) },
		DNSDone:  func(httptrace.DNSDoneInfo) { p.resolving.Store(false) },
		GotConn:  func(httptrace.GotConnInfo) { p.connected.Store(true) },
	}
}

// Do sends a request, bounded by a context from [Within]. Any 2xx is a success.
func (c *Client) Do(ctx context.Context, r Request) Outcome {
	var reached progress
	requestCtx, hangUp := context.WithCancel(httptrace.WithClientTrace(ctx, reached.trace()))
	defer hangUp()
	request, err := http.NewRequestWithContext(requestCtx, r.Method, r.URL, bytes.NewReader(r.Body))
	if err != nil {
		return Outcome{Cause: i18n.M("address.unreadable")}
	}
	if r.Header != nil {
		request.Header = r.Header
	}
	if request.Header.Get("User-Agent") == "" {
		request.Header.Set("User-Agent", "Zaehlwerk")
	}
	if r.Gzip {
		request.Header.Set("Accept-Encoding", "gzip")
	}
	// This sends no header. It lets net/http repeat a POST that met a
	// connection which the other side had closed while it was idle.
	request.Header["Idempotency-Key"] = nil

	response, err := c.transport.RoundTrip(request)
	if err != nil {
		if reached.resolving.Load() && !reached.connected.Load() { // net/http reports only that time ran out
			err = &net.DNSError{IsTimeout: true}
		}
		return Outcome{Cause: Diagnose(ctx, err, request.URL.Hostname(), reached.connected.Load())}
	}
	defer response.Body.Close() //nolint:errcheck // it was only read
	outcome := Outcome{Status: response.StatusCode, Header: response.Header, Cause: c.judge(response, r.PrivateQuery)}
	if response.StatusCode == http.StatusSwitchingProtocols { // its body is the bare connection, which no context ends
		return outcome
	}
	if response.Body == http.NoBody {
		return outcome
	}
	packed := r.Gzip && response.Header.Get("Content-Encoding") == "gzip"
	if r.WholeReply == 0 || !outcome.OK() {
		defer time.AfterFunc(replyGrace, hangUp).Stop()
		outcome.Body, _ = readUpTo(KeptReply, response.Body, packed) // the status has decided
		return outcome
	}
	outcome.Body, err = readUpTo(r.WholeReply+1, response.Body, packed)
	if err != nil {
		outcome.Cause = Diagnose(ctx, err, request.URL.Hostname(), true)
	} else if int64(len(outcome.Body)) > r.WholeReply {
		outcome.Cause = i18n.M("outbound.reply_too_large", strconv.FormatInt(r.WholeReply>>10, 10))
	}
	return outcome
}

func readUpTo(limit int64, body io.Reader, packed bool) ([]byte, error) {
	if packed {
		unpacked, err := gzip.NewReader(body)
		if err != nil {
			return nil, err
		}
		body = unpacked
	}
	return io.ReadAll(io.LimitReader(body, limit))
}
