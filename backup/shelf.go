package backup

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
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

// FileName names a backup that an admin makes by hand.
func FileName(at time.Time) string { return shelf{prefix: "zaehlwerk-"}.name(at) }

// Size spells a number of bytes so that it reads the same in both languages.
func Size(bytes int64) string {
	if bytes < 10_000_000 {
		return strconv.FormatInt((bytes+999)/1000, 10) + "\u00a0kB"
	}
	return strconv.FormatInt(bytes/1_000_000, 10) + "\u00a0MB"
}

// File is a backup that the instance made by itself.
type File struct {
	Name string
	Made time.Time
	Size int64
	// Safety tells a safety copy from a daily backup.
	Safety bool

	path string
}

// shelf is the backups of one kind in a folder. It leaves every other file there alone.
type shelf struct {
	folder, prefix string
	safety         bool
}

func (s *Service) dailyBackups() shelf {
	return shelf{folder: s.Config.BackupDir, prefix: "zaehlwerk-daily-"}
}

func (s *Service) safetyCopies() shelf {
	return shelf{folder: filepath.Join(s.Config.Data, SafetyFolder), prefix: "zaehlwerk-before-restore-", safety: true}
}

func (h shelf) name(at time.Time) string { return h.prefix + at.UTC().Format(nameTime) + extension }

// add writes a backup under a name that is free, and returns its path.
func (h shelf) add(at time.Time, fill func(io.Writer) error) (string, error) {
	if err := os.MkdirAll(h.folder, 0o700); err != nil {
		return "", err
	}
	if h.safety {
		durable.Adopt(h.folder, filepath.Dir(h.folder))
	}
	partials, _ := fs.Glob(os.DirFS(h.folder), "."+h.prefix+"*"+durable.Partial) // the pattern is valid
	for _, name := range partials {
		_ = os.Remove(filepath.Join(h.folder, name)) // what a power cut left only takes up room
	}
	for ; ; at = at.Add(time.Second) {
		path := filepath.Join(h.folder, h.name(at))
		if _, err := os.Stat(path); err != nil {
			return path, durable.Write(path, fill)
		}
	}
}

// list returns the backups, newest first.
func (h shelf) list() (files []File, err error) {
	entries, err := os.ReadDir(h.folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range slices.Backward(entries) {
		made, _ := time.Parse(nameTime, strings.TrimSuffix(strings.TrimPrefix(entry.Name(), h.prefix), extension))
		if info, err := entry.Info(); err == nil && entry.Name() == h.name(made) {
			files = append(files, File{Name: entry.Name(), Made: made, Size: info.Size(), Safety: h.safety, path: filepath.Join(h.folder, entry.Name())})
		}
	}
	return files, err
}

// prune keeps the newest backups. latest stays even if a wrong clock made it look old.
func (s *Service) prune(h shelf, latest string, keep int) {
	files, err := h.list()
	others := slices.DeleteFunc(files, func(f File) bool { return f.path == latest })
	for _, old := range others[min(keep-1, len(others)):] {
		err = errors.Join(err, os.Remove(old.path))
	}
	if err != nil {
		s.Log.Warn("old backups could not be removed", "error", err)
	}
}

// Files returns the daily backups and safety copies that can be read, newest first.
func (s *Service) Files() []File {
	daily, _ := s.dailyBackups().list() // the daily backup reports a folder that is out of reach
	safety, _ := s.safetyCopies().list()
	return slices.SortedStableFunc(slices.Values(append(daily, safety...)), func(a, b File) int { return b.Made.Compare(a.Made) })
}

// Open opens one of [Service.Files].
func (s *Service) Open(name string) (io.ReadCloser, error) {
	for _, file := range s.Files() {
		if file.Name == name {
			r, err := os.Open(file.path)
			return r, explain(err)
		}
	}
	return nil, fault.ErrNotFound
}

// Folder is where daily backups go.
func (s *Service) Folder() string {
	if folder, err := filepath.Abs(s.Config.BackupDir); err == nil {
		return folder
	}
	return s.Config.BackupDir
}

// SharesDisk reports whether daily backups lie on the database's own file
// system, so that one failure would take both.
func (s *Service) SharesDisk() bool {
	var data, backups syscall.Stat_t
	folder := s.Folder()
	for syscall.Stat(folder, &backups) != nil && folder != filepath.Dir(folder) { // it may not exist yet
		folder = filepath.Dir(folder)
	}
	return syscall.Stat(s.Config.Data, &data) == nil && data.Dev == backups.Dev
}
