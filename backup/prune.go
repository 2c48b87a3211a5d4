package backup

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"time"
)

const (
	// AutomaticKeep is how many days' automatic backups are kept.
	AutomaticKeep = 7

	// A safety copy makes way once keptSafetyCopies newer ones are older than
	// safetyGrace. So no row of restores, however long, costs the state before it.
	keptSafetyCopies = 3
	safetyGrace      = 7 * 24 * time.Hour

	// maxWritten bounds the names that are kept of files that are gone. They
	// may lie on a second stick, which the admin will plug in again.
	maxWritten = 2000
)

// prune keeps this instance's backups of one kind from the last days that have
// any, and takes the others off its list. A day runs from one nightly backup
// to the next, so none that is made by hand pushes a night out.
//
// It goes by the order of writing, which no wrong clock upsets.
func (s *Service) prune(own *instance, kind Kind, days int) {
	files := map[string]File{}
	for _, file := range s.nightlyFiles(*own) {
		files[file.Name] = file
	}
	kept := map[int64]bool{}
	var remaining []string
	for _, name := range slices.Backward(own.Written) {
		file := files[name]
		if file.Kind == kind {
			night := lastNight(file.Made, s.Config.Zone).Unix()
			if len(kept) < days {
				kept[night] = true
			}
			if !kept[night] && s.remove(file) {
				continue
			}
		}
		if file.Name != "" || len(remaining) < maxWritten {
			remaining = append(remaining, name)
		}
	}
	slices.Reverse(remaining)
	own.Written = remaining
	isSafetyCopy := func(name string) bool {
		return slices.ContainsFunc(s.safetyCopies(), func(f File) bool { return f.Name == name })
	}
	maps.DeleteFunc(own.Checksums, func(name, _ string) bool { return !own.wrote(name) && !isSafetyCopy(name) })
}

// PruneSafetyCopies removes the safety copies that have served their time.
func (s *Service) PruneSafetyCopies(now time.Time) {
	isRecent := func(f File) bool { return now.Sub(f.Made) < safetyGrace }
	aged := slices.DeleteFunc(s.safetyCopies(), isRecent) // oldest first, as their names sort
	for _, file := range aged[:max(0, len(aged)-keptSafetyCopies)] {
		s.remove(file)
	}
}

func (s *Service) remove(file File) (isGone bool) {
	err := os.Remove(file.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.Log.Warn("an old backup could not be removed", "error", err)
		return false
	}
	return true
}
