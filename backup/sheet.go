package backup

import (
	"strconv"
	"strings"
	"time"

	"filippo.io/age"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/base/memory"
)

// proofLength is how much of a key's end shows that the admin holds it: its last three groups on the sheet.
const proofLength = 13

// ErrNoSheet answers for a recovery sheet that is in force already, or has waited too long.
var ErrNoSheet = fault.New(fault.NotFound, "backup.no_sheet")

// Sheet is a new key for the daily backup. It waits in memory, and takes over
// only once the admin has shown that they hold the secret half.
type Sheet struct {
	// Secret is empty for a key that the admin has brought.
	Secret, Recipient string
	keep              int
}

// NewSheet makes the sheet of an admin's session, for their own public key or,
// if that is empty, for a new one. Nothing changes until [Service.ConfirmSheet].
func (s *Service) NewSheet(session, ownKey, rawKeep string) error {
	sheet, err := sheetFor(ownKey)
	if err != nil {
		return err
	}
	sheet.keep, err = parseKeep(rawKeep)
	if err != nil {
		return err
	}
	s.sheets.Put(session, sheet, memory.FormLife)
	return nil
}

func sheetFor(ownKey string) (Sheet, error) {
	if input.Trim(ownKey) != "" {
		recipient, err := ParseRecipient("empfaenger", ownKey)
		if err != nil {
			return Sheet{}, err
		}
		return Sheet{Recipient: recipient.String()}, nil
	}
	identity, err := age.GenerateX25519Identity()
	if err != nil {
		return Sheet{}, err
	}
	return Sheet{Secret: identity.String(), Recipient: identity.Recipient().String()}, nil
}

// WaitingSheet returns the session's sheet, until it is confirmed.
func (s *Service) WaitingSheet(session string) (Sheet, bool) { return s.sheets.Get(session) }

// ConfirmSheet puts the session's sheet in force if typed is its secret key, and has
// a backup made at once. The instance then forgets the secret half.
func (s *Service) ConfirmSheet(actor, session, typed string) error {
	sheet, ok := s.sheets.Get(session)
	if !ok {
		return ErrNoSheet
	}
	if err := sheet.checkProof(typed); err != nil {
		return err
	}
	err := s.changePlan(actor, actionDailySet, sheet.Recipient+" ("+strconv.Itoa(sheet.keep)+")", func(p *plan) {
		p.Recipient, p.Keep, p.Unproven = sheet.Recipient, sheet.keep, false
		p.LastTry = time.Time{}
		p.Revision++
	})
	if err == nil {
		s.sheets.Drop(session)
	}
	return err
}

// checkProof takes the end of a key that was made here. Of the admin's own it needs all, to derive the public half.
func (s Sheet) checkProof(typed string) error {
	if s.Secret == "" {
		secret, err := Identity(typed)
		if err != nil {
			return fault.Field("schluessel", "backup.bad_identity")
		}
		if !secret.fits(s.Recipient) {
			return fault.Field("schluessel", "backup.other_key")
		}
		return nil
	}
	asOnPaper := func(text string) string { return strings.ReplaceAll(squeeze(text), "O", "0") }
	typed = asOnPaper(input.Unquote(typed))
	if len(typed) < proofLength || !strings.HasSuffix(asOnPaper(s.Secret), typed) {
		return fault.Field("schluessel", "backup.wrong_proof", strconv.Itoa(proofLength))
	}
	return nil
}
