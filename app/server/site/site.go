// Package site knows how the server looks from outside: its public address and
// sub-path, and who is calling through which proxies. Pages and API share it.
package site

import (
	"crypto/rand"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/transport/outbound"
)

// Site is the server's outside.
type Site struct {
	// Listen is the address that the server listens on.
	Listen string
	// Instance tells this process from any other.
	Instance string

	origin, base string
	proxies      []netip.Prefix
}

// New makes the site. public is nil without ZAEHLWERK_URL.
func New(public *outbound.Address, listen string, proxies []netip.Prefix) *Site {
	s := &Site{Listen: listen, Instance: rand.Text(), proxies: proxies}
	if public != nil {
		s.origin, s.base = public.Origin.String(), strings.TrimRight(public.URL.EscapedPath(), "/")
	}
	return s
}

// Origin is the public origin, or "" if none is set.
func (s *Site) Origin() string { return s.origin }

// Path puts a path below the sub-path.
func (s *Site) Path(path string) string { return s.base + path }

// Absolute returns a path's full address, for the sender of a request.
func (s *Site) Absolute(r *http.Request, path string) string {
	switch {
	case s.origin != "":
		return s.origin + s.Path(path)
	case Encrypted(r):
		return "https://" + r.Host + path
	}
	return "http://" + r.Host + path
}

// Encrypted reports whether the browser says that it speaks https to a proxy.
// A lie would harm only the liar.
func Encrypted(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" {
		return strings.HasPrefix(origin, "https://")
	}
	return strings.HasPrefix(r.Header.Get("X-Forwarded-Proto"), "https")
}

// Public returns a path's full address for the log or a mail, and whether
// other machines can use it. It never trusts a request's host.
func (s *Site) Public(path string) (address string, reachable bool) {
	if s.origin != "" {
		return s.origin + s.Path(path), true
	}
	local := s.Local()
	host, _, _ := net.SplitHostPort(local) // it was checked at the start
	return "http://" + local + path, !outbound.IsLocalhost(host)
}

// Link is Public in words, with a hint if the address does not reach far.
func (s *Site) Link(path string) i18n.Message {
	address, reachable := s.Public(path)
	if !reachable {
		return i18n.M("mail.link_unreachable", address)
	}
	return i18n.M("mail.link", address)
}

// Local is the host and port at which this machine reaches the server.
func (s *Site) Local() string {
	host, port, _ := net.SplitHostPort(s.Listen) // it was checked at the start
	if ip, _ := netip.ParseAddr(host); host == "" || ip.IsUnspecified() {
		host = "127.0.0.1"
	}
	return net.JoinHostPort(host, port)
}

// Caller returns the address of whoever sent a request: the nearest one that
// is not a trusted proxy.
func (s *Site) Caller(r *http.Request) netip.Addr {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr) // without one, all callers share the zero address
	caller := peer.Addr()
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
		hop = strings.TrimSpace(hop)
		if host, _, err := net.SplitHostPort(hop); err == nil { // IIS adds the port
			hop = host
		}
		ip, err := netip.ParseAddr(hop)
		if err != nil || !outbound.InRanges(s.proxies, caller) {
			break
		}
		caller = ip
	}
	return outbound.Plain(caller)
}

// Mount serves next whether or not a proxy strips the sub-path, and with or
// without a final slash. next routes by the escaped path; see [Param].
func (s *Site) Mount(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		path := r.URL.EscapedPath()
		if strings.HasPrefix(path+"/", s.base+"/") {
			path = path[len(s.base):]
		}
		inner, address := *r, *r.URL
		address.RawPath = "/" + strings.Trim(path, "/")
		address.Path, _ = url.PathUnescape(address.RawPath) // it was escaped just above
		inner.URL = &address
		w.Header().Set("X-Content-Type-Options", "nosniff")
		next.ServeHTTP(w, &inner)
	})
}
