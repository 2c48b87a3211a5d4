package mail

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/transport/outbound"
)

const sendLimit = 30 * time.Second

// Security is how the connection to the mail server is protected.
type Security string

// The values of ZAEHLWERK_SMTP_TLS.
const (
	StartTLS Security = "starttls"
	TLS      Security = "tls"
	None     Security = "none"
)

// Server is the mail server that the admin configured. Without a Host there is none.
type Server struct {
	Host           string
	Port           int
	User, Password string
	Security       Security
	From           string
	Roots          *x509.CertPool
	// PublicHost is the name under which others reach this instance, if it has one.
	PublicHost string
	// Dial makes the connection. Nil means the machine's network.
	Dial func(ctx context.Context, network, hostPort string) (net.Conn, error)
}

type envelope struct{ address, subject, text, messageID string }

// send hands a mail to the server. It ends when ctx does, and fails with a fault.
func (s Server) send(ctx context.Context, e envelope) error {
	message := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	if message.From(s.From) != nil || message.To(e.address) != nil {
		return fault.New(fault.Invalid, "mail.bad_address", s.From, e.address)
	}
	message.Subject(e.subject)
	message.SetMessageIDWithValue(e.messageID)
	message.SetGenHeader("Auto-Submitted", "auto-generated")
	message.SetBodyString(gomail.TypeTextPlain, e.text)

	ctx, cancel := outbound.Within(ctx, sendLimit)
	defer cancel()
	conn, err := s.connect(ctx)
	if err != nil {
		return &fault.Error{Kind: fault.Conflict, Message: s.diagnose(ctx, err, false)}
	}
	client, err := gomail.NewClient(s.Host, s.options(conn)...)
	if err == nil {
		err = client.DialAndSendWithContext(ctx, message)
	}
	if err == nil || message.IsDelivered() { // a failed goodbye must not send it twice
		return nil
	}
	return &fault.Error{Kind: fault.Conflict, Message: s.diagnose(ctx, err, true)}
}

func (s Server) options(conn net.Conn) []gomail.Option {
	policy, logins := gomail.NoTLS, []gomail.SMTPAuthType{gomail.SMTPAuthPlain, gomail.SMTPAuthLogin}
	switch s.Security {
	case StartTLS:
		policy = gomail.TLSMandatory
	case None:
		logins = []gomail.SMTPAuthType{gomail.SMTPAuthPlainNoEnc, gomail.SMTPAuthLoginNoEnc}
	case TLS: // connect sees to it
	}
	options := []gomail.Option{
		gomail.WithTLSPolicy(policy), gomail.WithTLSConfig(s.tlsConfig()), gomail.WithPort(s.Port),
		gomail.WithHELO(s.greeting(conn.LocalAddr())),
		gomail.WithDialContextFunc(func(context.Context, string, string) (net.Conn, error) { return conn, nil }),
		gomail.WithTimeout(2 * sendLimit), // the context's limit comes first, and can be named
	}
	if s.User != "" {
		options = append(options,
			gomail.WithOpportunisticSMTPAuth(logins...), gomail.WithUsername(s.User), gomail.WithPassword(s.Password))
	}
	return options
}

// greeting is a full name or an address literal, as RFC 5321 asks. Strict
// servers refuse the bare name that most machines and all containers have.
func (s Server) greeting(local net.Addr) string {
	if strings.Contains(s.PublicHost, ".") && net.ParseIP(s.PublicHost) == nil {
		return s.PublicHost
	}
	from, err := netip.ParseAddrPort(local.String())
	if err != nil {
		return "[127.0.0.1]"
	}
	ip := outbound.Plain(from.Addr())
	if ip.Is6() {
		return "[IPv6:" + ip.String() + "]"
	}
	return "[" + ip.String() + "]"
}

// connect makes a connection that closes when ctx ends. The library watches a
// context only while it dials, and leaves a connection open after a refused login.
func (s Server) connect(ctx context.Context) (net.Conn, error) {
	dial := s.Dial
	if dial == nil {
		dial = new(net.Dialer).DialContext
	}
	conn, err := dial(ctx, "tcp", net.JoinHostPort(s.Host, strconv.Itoa(s.Port)))
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	if s.Security == TLS {
		return tls.Client(conn, s.tlsConfig()), nil
	}
	return conn, nil
}

func (s Server) tlsConfig() *tls.Config {
	return &tls.Config{ServerName: s.Host, RootCAs: s.Roots, MinVersion: tls.VersionTLS12}
}
