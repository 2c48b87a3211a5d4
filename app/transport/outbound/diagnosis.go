package outbound

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"strconv"
	"strings"
	"syscall"
	"time"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
)

// NoReply is the key of the cause "connected, but no reply in time", for
// callers that know a likelier reason. Its argument is the limit in seconds.
const NoReply = "outbound.no_reply"

// HungUp is the key of the cause "closed without a reply". Its argument is the host.
const HungUp = "outbound.hung_up"

// Within bounds one or more requests by a limit that their diagnosis can name.
func Within(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, limit, timeLimitError(limit))
}

type timeLimitError time.Duration

func (e timeLimitError) Error() string { return "no result within " + time.Duration(e).String() }

// Diagnose turns a network error into cause and next step. It names the host
// and never quotes err, whose text may hold a path, a query or a reply.
func Diagnose(ctx context.Context, err error, host string, connected bool) i18n.Message {
	limit, timedOut := errors.AsType[timeLimitError](context.Cause(ctx))
	seconds := strconv.Itoa(int(time.Duration(limit).Seconds()))
	refusal := fault.Of(err)
	switch {
	case refusal.Kind != fault.Internal:
		return refusal.Message
	case isNameServerDown(err):
		return i18n.M("outbound.no_name_server", host)
	case is[*net.DNSError](err):
		return unknownName(host)
	case timedOut && connected:
		return i18n.M(NoReply, seconds)
	case errors.Is(err, syscall.ECONNREFUSED) && IsLocalhost(host):
		return i18n.M("outbound.refused_localhost")
	case errors.Is(err, syscall.ECONNREFUSED):
		return i18n.M("outbound.refused", host)
	case is[x509.UnknownAuthorityError](err), is[x509.SystemRootsError](err):
		return i18n.M("outbound.unknown_authority", host)
	case lacksNames(err):
		return i18n.M("outbound.no_names", host)
	case is[x509.HostnameError](err):
		return i18n.M("outbound.wrong_name", host)
	case isExpired(err):
		return i18n.M("outbound.expired", host)
	case is[tls.RecordHeaderError](err):
		return i18n.M("outbound.not_tls", host)
	case is[*tls.CertificateVerificationError](err):
		return i18n.M("outbound.bad_certificate", host)
	case isTLSAlert(err):
		return i18n.M("outbound.handshake", host)
	case isHangUp(err):
		return i18n.M(HungUp, host)
	case connected:
		return i18n.M("outbound.garbled", host)
	}
	return i18n.M("outbound.unreachable", host)
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

func isHangUp(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.ErrClosedPipe) ||
		errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE)
}

// lacksNames reports a certificate that has only a common name, which no longer counts as a host's.
func lacksNames(err error) bool {
	wrong, ok := errors.AsType[x509.HostnameError](err)
	return ok && len(wrong.Certificate.DNSNames)+len(wrong.Certificate.IPAddresses) == 0
}

func isExpired(err error) bool {
	invalid, ok := errors.AsType[x509.CertificateInvalidError](err)
	return ok && invalid.Reason == x509.Expired
}

func isNameServerDown(err error) bool {
	failure, ok := errors.AsType[*net.DNSError](err)
	return ok && failure.IsTimeout
}

// isTLSAlert reports that the other side broke the handshake off. Package tls has no type for that.
func isTLSAlert(err error) bool {
	failure, ok := errors.AsType[*net.OpError](err)
	return ok && failure.Op == "remote error"
}

func unknownName(host string) i18n.Message {
	switch {
	case strings.HasSuffix(host, ".local"):
		return i18n.M("outbound.unknown_local", host)
	case Home{}.names(host):
		return i18n.M("outbound.unknown_name", host)
	}
	return i18n.M("outbound.unknown_public", host)
}
