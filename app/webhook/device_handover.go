package webhook

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/durable"
)

// A damaged database cannot store that a device has ended, and the backup that replaces it still
// holds the device. So the change of hands is noted beside the database, as an empty file named
// "<hash of the browser>.<person>". It stays, as a later restore may bring the device back again.
const (
	handoverFolder = "sign-outs"
	// maxHandovers bounds the room that visitors without an account can take.
	maxHandovers = 1000
)

// BrowserChangesHands ends the device that a browser is, unless it belongs to
// the person who signs in there. For a sign-out, that person is zero.
func (s *Service) BrowserChangesHands(browser string, to db.ID) error {
	if browser == "" {
		return nil
	}
	hash := hashOf(browser)
	if err := s.endDeviceIn(hash, to); err == nil || s.DB.Damage() == nil {
		return err
	}
	if err := s.noteHandover(hash, to); err != nil { // an admin must still get in to restore
		s.Log.Error("could not note that a device has ended", "error", err)
	}
	if s.DB.Damage() == nil { // a restore has just ended, and may have missed the note
		return s.endDeviceIn(hash, to)
	}
	return nil
}

func (s *Service) endDeviceIn(browserHash string, newHolder db.ID) error {
	why := "browser.ended.other_person"
	if newHolder == 0 {
		why = "browser.ended.signed_out"
	}
	return s.DB.Write(func(tx *db.Tx) error {
		return s.endDevices(tx, why, `browser = ? AND user_id IS NOT ?`, browserHash, newHolder)
	})
}

func (s *Service) noteHandover(browserHash string, to db.ID) error {
	folder := filepath.Join(s.Data, handoverFolder)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	if notes, _ := os.ReadDir(folder); len(notes) >= maxHandovers {
		return errors.New("too many are noted in " + folder)
	}
	return durable.Write(filepath.Join(folder, browserHash+"."+to.String()), func(io.Writer) error { return nil })
}

// EndNotedDevices ends the devices whose browsers changed hands while the
// database was damaged. It must run before anything is sent.
func (s *Service) EndNotedDevices() error {
	notes, err := os.ReadDir(filepath.Join(s.Data, handoverFolder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, note := range notes {
		browserHash, to, _ := strings.Cut(note.Name(), ".")
		if err := s.endDeviceIn(browserHash, db.ParseID(to)); err != nil {
			return err
		}
	}
	return nil
}
