package backup

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"zaehlwerk/app/base/durable"
	"zaehlwerk/app/base/fault"
)

const (
	// SafetyFolder is where in the data folder a restore keeps what it replaces.
	SafetyFolder = "before-restore"

	// Names hold the time in UTC, without the colons that Windows shares refuse.
	nameTime  = "2006-01-02T150405Z"
	extension = ".tar.age"
)

// Kind says why a stored backup was made. It is part of the file's name.
type Kind string

// The kinds of stored backup.
const (
	// Automatic backups go to the instance key, while the daily backup is not set up.
	Automatic Kind = "auto"
	// Daily backups go to the key on the recovery sheet.
	Daily Kind = "daily"
	// Safety copies hold what a restore replaced.
	Safety Kind = "before-restore"
)

var storedName = regexp.MustCompile(`^zaehlwerk-(auto|daily|before-restore)-([\d-]+T\d+Z)(-\w+)?\.tar\.age$`)

// File is a stored backup.
type File struct {
	Name string
	Kind Kind
	Made time.Time
	Size int64
	// Own is false for what another instance wrote. Such a file is never changed or removed.
	Own bool

	path string
}

// FileName names a backup that an admin makes by hand.
func FileName(at time.Time) string { return "zaehlwerk-" + at.UTC().Format(nameTime) + extension }

// Size spells a number of bytes so that it reads the same in both languages.
func Size(bytes int64) string {
	if bytes < 10_000_000 {
		return strconv.FormatInt((bytes+999)/1000, 10) + "\u00a0kB"
	}
	return strconv.FormatInt(bytes/1_000_000, 10) + "\u00a0MB"
}

// newName dates a backup to a second that none of the others has, so that the
// list has one order. Its random end keeps apart two instances that share a
// folder, as both write at the same time.
func newName(kind Kind, at time.Time, others []File) string {
	at = at.UTC().Truncate(time.Second)
	for slices.ContainsFunc(others, func(f File) bool { return f.Made.Equal(at) }) {
		at = at.Add(time.Second)
	}
	return "zaehlwerk-" + string(kind) + "-" + at.Format(nameTime) + "-" + strings.ToLower(rand.Text()[:6]) + extension
}

// list returns the backups in a folder, and leaves out every other file.
// A folder that cannot be read has none; the next backup reports it.
func list(folder string, isOwn func(name string) bool) []File {
	entries, _ := os.ReadDir(folder)
	var files []File
	for _, entry := range entries {
		parts := storedName.FindStringSubmatch(entry.Name())
		if parts == nil {
			continue
		}
		made, timeErr := time.Parse(nameTime, parts[2])
		info, infoErr := entry.Info()
		if timeErr != nil || infoErr != nil {
			continue
		}
		files = append(files, File{
			Name: entry.Name(), Kind: Kind(parts[1]), Made: made, Size: info.Size(), Own: isOwn(entry.Name()),
			path: filepath.Join(folder, entry.Name()),
		})
	}
	return files
}

func (s *Service) safetyFolder() string { return filepath.Join(s.Config.Data, SafetyFolder) }

func (s *Service) safetyCopies() []File {
	return list(s.safetyFolder(), func(string) bool { return true })
}

// nightlyFiles includes those that were made before the admin chose a backup folder.
func (s *Service) nightlyFiles(own instance) []File {
	files := list(s.Config.BackupDir, own.wrote)
	for _, earlier := range list(filepath.Join(s.Config.Data, "backups"), own.wrote) {
		if !slices.ContainsFunc(files, func(f File) bool { return f.Name == earlier.Name }) {
			files = append(files, earlier)
		}
	}
	return files
}

// Files returns the stored backups, newest first.
func (s *Service) Files() []File {
	files := append(s.nightlyFiles(loadInstance(s.Config.Data)), s.safetyCopies()...)
	slices.SortStableFunc(files, func(a, b File) int { return b.Made.Compare(a.Made) })
	return files
}

// File returns the stored backup of that name.
func (s *Service) File(name string) (File, error) {
	for _, file := range s.Files() {
		if file.Name == name {
			return file, nil
		}
	}
	return File{}, fault.New(fault.NotFound, "backup.file_gone")
}

// Open opens the file for reading.
func (f File) Open() (io.ReadCloser, error) {
	r, err := os.Open(f.path)
	if err != nil {
		return nil, explain(err)
	}
	return r, nil
}

// removePartials removes what a power cut left of the files that isOwn names.
func removePartials(folder string, isOwn func(name string) bool) error {
	partials, err := fs.Glob(os.DirFS(folder), ".zaehlwerk-*"+extension+".*"+durable.Partial)
	for _, partial := range partials {
		name, _, _ := strings.Cut(partial[1:], extension)
		if isOwn(name + extension) {
			err = errors.Join(err, os.Remove(filepath.Join(folder, partial)))
		}
	}
	return err
}
