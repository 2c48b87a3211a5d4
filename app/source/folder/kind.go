// Package folder is the kind of source that counts the files in a scanner folder.
package folder

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/mount"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/approval"
	"zaehlwerk/app/source"
)

// The card offers to accept a folder that has moved, but not one that is then empty:
// that is nearly always the bare mount point, and accepting it would count 0 for good.
const (
	moved     = "folder.moved"
	unmounted = "folder.unmounted"
)

// Kind is "ordner".
var Kind = source.Kind{
	Name: "ordner", New: func() source.Settings { return new(Settings) }, Confirmable: []string{moved},
}

// Settings are the kind's fields.
type Settings struct {
	Path    string       `json:"pfad" jsonschema:"ordner: the folder's full path on the server"`
	Counter counter.Name `json:"zaehler" default:"neuePost" jsonschema:"ordner: the number that its files add to; by default neuePost"`
	Endings []string     `json:"endungen" field:"folded" preset:"pdf jpg jpeg png tif tiff heic webp doc docx odt rtf txt eml xls xlsx ods" jsonschema:"ordner: the endings of the files that count; empty for all"`
	source.Sleeper
}

// Locate tidies the path and the endings.
func (s *Settings) Locate() (_ string, err error) {
	s.Path, err = approval.ParseFolder("pfad", s.Path)
	if err != nil {
		return "", err
	}
	s.Endings, err = parseEndings(s.Endings)
	return s.Path, err
}

// Read counts the files. Its memo is the folder's pin.
func (s *Settings) Read(ctx context.Context, j source.Job) (found source.Reading, err error) {
	t, err := count(ctx, j.Approved, s.Path, s.Endings, j.Endings...)
	if err != nil {
		return found, err
	}
	found.Memo, err = s.followPin(j, t.pin)
	if err != nil {
		return found, err
	}
	found.Folder = counter.FolderAt(t.realPath, litterSteps(t.realPath), s.Counter)
	found.Files = counter.Files{Endings: s.Endings, ByEnding: t.byEnding}
	*found.Numbers.At(s.Counter) = int64(len(t.files.Names))
	found.Fingerprints, found.Watch, found.Note = t.files, t.watch, t.note()
	return found, nil
}

// followPin returns the pin to store. It fails if the folder is no longer where it was.
func (s *Settings) followPin(j source.Job, now mount.Pin) (string, error) {
	var pin mount.Pin
	if j.Memo != "" && !j.Confirmed {
		if err := json.Unmarshal([]byte(j.Memo), &pin); err != nil {
			return "", fmt.Errorf("reading the stored pin: %w", err)
		}
	}
	pin, err := pin.Follow(now)
	if elsewhere, ok := errors.AsType[*mount.MovedError](err); ok {
		path := filepath.Join(s.Path, elsewhere.Path)
		if entries, err := os.ReadDir(path); err == nil && len(entries) == 0 {
			return "", fault.Field("pfad", unmounted, path)
		}
		return "", fault.Field("pfad", moved, path)
	}
	if err != nil {
		return "", err
	}
	memo, err := json.Marshal(pin)
	return string(memo), err
}

// note names the file system, since a folder that is saved while its disk is away cannot be told otherwise.
func (t tally) note() (note i18n.Message) {
	if len(t.others) > 0 {
		note = t.others.note()
	}
	if t.pin.Name != "" {
		note = note.Then(i18n.M("folder.lies_on", t.pin.Name))
	}
	return note
}
