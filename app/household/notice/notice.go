// Package notice tells people what has happened, and knows what raises the "!".
//
// The parts that have something to say lean on it. It knows none of them: app
// registers their checks and whoever carries a notice beside mail.
package notice

import (
	"slices"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/transport/mail"
)

// Kind is the sort of thing that a notice tells of.
type Kind string

// The kinds of notice.
const (
	AlertReached        Kind = "alert"
	SourceFailing       Kind = "source"
	WebhookGivenUp      Kind = "webhook"
	EventWebhookGivenUp Kind = "event_webhook"
	DeviceEnded         Kind = "device_ended"
	DeviceUnreachable   Kind = "device_unreachable"
	BackupFailed        Kind = "backup"
	DatabaseDamaged     Kind = "damage"
	ApprovalAsked       Kind = "approval_asked"
	ApprovalGranted     Kind = "approval_granted"
	ApprovalDeclined    Kind = "approval_declined"
	MemberLeft          Kind = "member_left"
)

// Notice is something that a person should hear of. Only mail gets the letter's
// words, which may hold names.
type Notice struct {
	Kind Kind
	mail.Letter
	// About is the id of what it tells of, where [Service.Recheck] needs that.
	About db.ID
	// Threshold is the one that an alert has reached.
	Threshold Threshold
	// Except is a person who need not be told, as it is their own doing.
	Except db.ID

	owner db.ID
}

// Service hands notices to people, and gathers what needs their attention.
type Service struct {
	outbox   *mail.Outbox
	checks   []check
	carriers []Carrier
	rechecks map[Kind]func(db.Querier, Brief) (bool, error)
}

// New makes the service.
func New(outbox *mail.Outbox) *Service {
	return &Service{outbox: outbox, rechecks: map[Kind]func(db.Querier, Brief) (bool, error){}}
}

// Tell gives a notice to a person, or to a group and all its members.
func (s *Service) Tell(tx *db.Tx, owner db.ID, n Notice) error {
	people, err := account.People(tx, owner)
	if err != nil {
		return err
	}
	n.owner = owner
	for _, person := range people {
		if err := s.tell(tx, person, n); err != nil {
			return err
		}
	}
	if len(people) == 1 && people[0].ID == owner {
		return nil
	}
	return s.carry(tx, owner, n)
}

// TellAdmins gives a notice to every admin, but not to those who hear of the account except, which may be zero.
func (s *Service) TellAdmins(tx *db.Tx, except db.ID, n Notice) error {
	admins, err := account.Admins(tx)
	if err != nil {
		return err
	}
	told, err := account.People(tx, except)
	if err != nil {
		return err
	}
	for _, admin := range admins {
		if slices.ContainsFunc(told, func(person account.User) bool { return person.ID == admin.ID }) {
			continue
		}
		if err := s.tell(tx, admin, n); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) tell(tx *db.Tx, to account.User, n Notice) error {
	if to.ID == n.Except {
		return nil
	}
	if err := s.carry(tx, to.ID, n); err != nil {
		return err
	}
	return s.outbox.Send(tx, to.Recipient(), n.Letter)
}

// TellOfLeaving tells the members who stay what has ended: a lamp that stands still looks just like one that works.
func (s *Service) TellOfLeaving(tx *db.Tx, leaver account.Actor, cut account.Ties) error {
	group := leaver.Owner
	gone := i18n.M("group.mail.left", leaver.Person.Name, group.Name)
	return s.Tell(tx, group.ID, Notice{Kind: MemberLeft, Letter: mail.Letter{
		Subject: gone, Paragraphs: append([]i18n.Message{gone}, cut.Sentences()...), Path: group.Home(),
	}})
}
