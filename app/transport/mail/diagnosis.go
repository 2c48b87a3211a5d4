package mail

import (
	"context"
	"crypto/tls"
	"errors"
	"net/textproto"
	"strconv"
	"strings"

	gomail "github.com/wneessen/go-mail"

	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/transport/outbound"
)

const (
	maxQuote = 300

	loginTooWeak, loginWrong = 534, 535 // SMTP replies
)

// diagnose turns a failure into cause and next step.
func (s Server) diagnose(ctx context.Context, err error, connected bool) i18n.Message {
	port := strconv.Itoa(s.Port)
	reply, replied := errors.AsType[*textproto.Error](err)
	_, refused := errors.AsType[*gomail.SendError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case !connected || untrusted:
		return i18n.M("mail.no_connection", s.Host, port).Then(outbound.Diagnose(ctx, err, s.Host, connected))
	case ctx.Err() != nil:
		return i18n.M("mail.silent", s.Host, port)
	// The reply is not quoted: it may repeat the login.
	case replied && (reply.Code == loginTooWeak || reply.Code == loginWrong):
		return s.loginRefused(strconv.Itoa(reply.Code))
	case refused:
		return i18n.M("mail.refused", s.quote(err))
	}
	return i18n.M("mail.mismatch", s.Host, port, s.quote(err))
}

func (s Server) loginRefused(code string) i18n.Message {
	switch {
	case s.Password == "":
		return i18n.M("mail.login_without_password", code)
	case input.Quoted(s.Password):
		return i18n.M("mail.login_quoted", code)
	}
	return i18n.M("mail.login_refused", code)
}

// quote makes one short line of an error that may hold the server's words.
func (s Server) quote(err error) string {
	text, _, _ := strings.Cut(err.Error(), ", affected ") // the library goes on to list recipients and ids
	if s.Password != "" {
		text = strings.ReplaceAll(text, s.Password, "…")
	}
	return input.Cut(strings.Join(strings.Fields(text), " "), maxQuote)
}
