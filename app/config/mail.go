package config

import (
	"net"
	netmail "net/mail"
	"strconv"
	"strings"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/transport/mail"
)

var usualPorts = map[mail.Security]int{mail.StartTLS: 587, mail.TLS: 465, mail.None: 25}

func (f Flags) mailServer() (s mail.Server, err error) {
	s = mail.Server{Host: input.Fold(f.SMTPHost), User: f.SMTPUser, Password: f.SMTPPassword, From: f.MailFrom}
	if s.Security, err = input.Choice("ZAEHLWERK_SMTP_TLS", f.SMTPTLS, mail.StartTLS, mail.TLS, mail.None); err != nil {
		return s, err
	}
	if s.Port = usualPorts[s.Security]; f.SMTPPort != "" {
		if s.Port, err = strconv.Atoi(f.SMTPPort); err != nil || s.Port < 1 || s.Port > 65535 {
			return s, fault.Field("ZAEHLWERK_SMTP_PORT", "address.port")
		}
	}
	if f.SMTPPasswordFile != "" {
		if s.Password != "" {
			return s, fault.Field("ZAEHLWERK_SMTP_PASSWORD_FILE", "config.both_passwords")
		}
		if s.Password, err = readText("ZAEHLWERK_SMTP_PASSWORD_FILE", f.SMTPPasswordFile); err != nil {
			return s, err
		}
	}
	if strings.ContainsAny(s.Host, ":/ ") && net.ParseIP(s.Host) == nil {
		return s, fault.Field("ZAEHLWERK_SMTP_HOST", "config.mail_host")
	}
	if _, err := netmail.ParseAddress(s.From); err != nil && s.Host != "" {
		return s, fault.Field("ZAEHLWERK_MAIL_FROM", "config.mail_from")
	}
	return s, nil
}
