package config

import (
	"cmp"
	"net"
	"strconv"
	"strings"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/transport/mail"
)

var usualPorts = map[mail.Security]int{mail.StartTLS: 587, mail.TLS: 465, mail.None: 25}

func (f Flags) mailServer(errs *[]error) mail.Server {
	s := mail.Server{
		Host:     parse(errs, parseMailHost, "ZAEHLWERK_SMTP_HOST", f.SMTPHost),
		Security: parse(errs, parseSecurity, "ZAEHLWERK_SMTP_TLS", f.SMTPTLS),
		User:     f.SMTPUser,
		Password: parse(errs, secretOrFile(f.SMTPPasswordFile), "ZAEHLWERK_SMTP_PASSWORD", f.SMTPPassword),
	}
	s.Port = cmp.Or(parse(errs, parsePort, "ZAEHLWERK_SMTP_PORT", f.SMTPPort), usualPorts[s.Security])
	if s.Host != "" {
		s.From = parse(errs, parseSender, "ZAEHLWERK_MAIL_FROM", f.MailFrom)
	}
	return s
}

func parseMailHost(name, text string) (string, error) {
	if strings.ContainsAny(text, ":/ ") && net.ParseIP(text) == nil {
		return "", fault.Field(name, "config.mail_host")
	}
	return input.Fold(text), nil
}

func parseSecurity(name, text string) (mail.Security, error) {
	return input.Choice(name, text, mail.StartTLS, mail.TLS, mail.None)
}

func parsePort(name, text string) (int, error) {
	if text == "" {
		return 0, nil
	}
	port, err := strconv.ParseUint(text, 10, 16)
	if err != nil || port == 0 {
		return 0, fault.Field(name, "address.port")
	}
	return int(port), nil
}

func parseSender(name, text string) (string, error) {
	sender, ok := mail.ParseAddress(text)
	if !ok {
		return "", fault.Field(name, "config.mail_from")
	}
	return sender.String(), nil
}
