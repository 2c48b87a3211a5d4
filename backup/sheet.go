package backup

import (
	"strconv"
	"strings"

	"filippo.io/age"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/base/memory"
)

// proofLength is how much of a key's end shows that the admin holds it: its last three groups on the sheet.
const proofLength = 13

// ErrNoSheet answers for a recovery sheet that is in force already, or has waited too long.
var ErrNoSheet = fault.New(fault.NotFound, "backup.no_sheet")

// Sheet is a new key pair for the daily backup. It waits in memory, and takes
// over only once the admin has shown that they hold the secret half.
type Sheet struct {
	Secret, Recipient string
	keep              int
}

// NewSheet makes the sheet of an admin's session. Nothing changes until [Service.ConfirmSheet].
func (s *Service) NewSheet(session, rawKeep string) error {
	keep, err := parseKeep(rawKeep)
	if err != nil {
		return err
	}
	identity, err := age.GenerateX25519Identity()
	if err != nil {
		return err
	}
	s.sheets.Put(session, Sheet{identity.String(), identity.Recipient().String(), keep}, memory.FormLife)
	return nil
}

// WaitingSheet returns the session's sheet, until it is confirmed.
func (s *Service) WaitingSheet(session string) (Sheet, bool) { return s.sheets.Get(session) }

// ConfirmSheet puts the session's sheet in force if typed is its key or that key's
// end. The instance then forgets the secret half.
func (s *Service) ConfirmSheet(actor, session, typed string) error {
	sheet, ok := s.sheets.Get(session)
	if !ok {
		return ErrNoSheet
	}
	asOnPaper := func(text string) string { return strings.ReplaceAll(squeeze(text), "O", "0") }
	typed = asOnPaper(input.Unquote(typed))
	if len(typed) < proofLength || !strings.HasSuffix(asOnPaper(sheet.Secret), typed) {
		return fault.Field("schluessel", "backup.wrong_proof", strconv.Itoa(proofLength))
	}
	if err := s.SetDaily(actor, sheet.Recipient, strconv.Itoa(sheet.keep)); err != nil {
		return err
	}
	s.sheets.Drop(session)
	return nil
}
