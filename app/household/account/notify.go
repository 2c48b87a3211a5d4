package account

import "zaehlwerk/app/transport/mail"

// Recipient addresses a mail to the user.
func (u User) Recipient() mail.Recipient {
	return mail.Recipient{UserID: u.ID, Name: u.Name, Address: u.Email, Language: u.Speaks()}
}

// MailEnabled reports whether a mail server is set up.
func (s *Service) MailEnabled() bool { return s.outbox.Enabled() }

// GetsMail reports whether a mail to the user can go out.
func (s *Service) GetsMail(u User) bool { return s.MailEnabled() && u.Email != "" }
