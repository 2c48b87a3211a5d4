package mail

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"time"

	gomail "github.com/wneessen/go-mail"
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
}

type envelope struct{ address, subject, text, messageID string }

func (s Server) send(ctx context.Context, e envelope) error {
	message := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	if err := errors.Join(message.From(s.From), message.To(e.address)); err != nil {
		return err
	}
	message.Subject(e.subject)
	message.SetMessageIDWithValue(e.messageID)
	message.SetGenHeader("Auto-Submitted", "auto-generated")
	message.SetBodyString(gomail.TypeTextPlain, e.text)

	options := []gomail.Option{
		gomail.WithPort(s.Port), gomail.WithTimeout(sendLimit),
		gomail.WithTLSConfig(&tls.Config{ServerName: s.Host, RootCAs: s.Roots, MinVersion: tls.VersionTLS12}),
	}
	auth := gomail.SMTPAuthAutoDiscover
	switch s.Security {
	case StartTLS:
		options = append(options, gomail.WithTLSPolicy(gomail.TLSMandatory))
	case TLS:
		options = append(options, gomail.WithSSL())
	case None:
		options, auth = append(options, gomail.WithTLSPolicy(gomail.NoTLS)), gomail.SMTPAuthPlainNoEnc
	}
	if s.User != "" {
		options = append(options, gomail.WithSMTPAuth(auth), gomail.WithUsername(s.User), gomail.WithPassword(s.Password))
	}
	client, err := gomail.NewClient(s.Host, options...)
	if err != nil {
		return err
	}
	return client.DialAndSendWithContext(ctx, message)
}
