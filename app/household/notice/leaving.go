package notice

import (
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/transport/mail"
)

// MemberLeft tells that something of a group's has ended with a member's leaving.
const MemberLeft Kind = "member_left"

// TellOfLeaving tells the members who stay what has ended: a lamp that stands still looks just like one that works.
func (s *Service) TellOfLeaving(tx *db.Tx, leaver account.Actor, cut account.Ties) error {
	group := leaver.Owner
	gone := i18n.M("group.mail.left", leaver.Person.Name, group.Name)
	return s.Tell(tx, group.ID, Notice{Kind: MemberLeft, Letter: mail.Letter{
		Subject: gone, Paragraphs: append([]i18n.Message{gone}, cut.Sentences()...), Path: group.Home(),
	}})
}
