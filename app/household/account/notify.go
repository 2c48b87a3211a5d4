package account

import (
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/transport/mail"
)

// Recipient addresses a mail to the user.
func (u User) Recipient() mail.Recipient {
	return mail.Recipient{UserID: u.ID, Name: u.Name, Address: u.Email, Language: u.Speaks()}
}

// MailEnabled reports whether a mail server is set up.
func (s *Service) MailEnabled() bool { return s.outbox.Enabled() }

// reachable reports whether a mail to the user can go out.
func (s *Service) reachable(u User) bool { return s.MailEnabled() && u.Email != "" }

// Tell mails a user, where mail is set up.
func (s *Service) Tell(tx *db.Tx, id db.ID, letter mail.Letter) error {
	return s.tell(tx, letter, `id = ?`, id)
}

// TellAdmins mails every admin but the one with the id except, which may be zero.
func (s *Service) TellAdmins(tx *db.Tx, except db.ID, letter mail.Letter) error {
	return s.tell(tx, letter, `admin AND id IS NOT ?`, except)
}

func (s *Service) tell(tx *db.Tx, letter mail.Letter, condition string, id db.ID) error {
	users, err := db.All(tx, (*User).fields, `SELECT `+userColumns+` FROM users WHERE `+condition, id)
	for _, user := range users {
		if err == nil {
			err = s.outbox.Send(tx, user.Recipient(), letter)
		}
	}
	return err
}
