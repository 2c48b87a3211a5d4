package folder

import (
	"context"
	"errors"
	"hash/maphash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/mount"
	"zaehlwerk/app/counter"
)

const (
	maxEntries = 200_000
	maxDepth   = 32
	// maxCounts is how often a folder is counted if a subfolder vanishes meanwhile.
	maxCounts = 3
	// These keep one source from using up the system's watches, or memory for their paths. Polling covers the rest.
	maxWatched, maxWatchedBytes = 1000, 256 << 10
)

var errRestless = fault.Field("pfad", "folder.restless")

// tally is what a count found.
type tally struct {
	files    counter.Fingerprints
	byEnding map[string]int64
	others   otherFiles
	// watch has the first of the folders that were looked into.
	watch    []string
	pin      mount.Pin
	realPath string
}

// count counts the files in path and below. It never leaves the folder approved, which is path or one above it.
// othersEndings are those that other sources select.
func count(ctx context.Context, approved, path string, endings []string, othersEndings ...string) (tally, error) {
	root, err := os.OpenRoot(asFolder(approved))
	if err != nil {
		return tally{}, diagnose(err, path)
	}
	defer root.Close() //nolint:errcheck // it was only read
	start, err := filepath.Rel(approved, path)
	if err != nil {
		return tally{}, err
	}
	blank := walk{root: root, open: root.Open, endings: endings, known: slices.Concat(endings, othersEndings)}
	t, err := countSteadily(ctx, blank, start)
	if err != nil {
		return tally{}, err
	}
	t.pin, err = mount.OfTree(root, start, isLitter)
	if err != nil {
		return tally{}, diagnose(err, path)
	}
	t.realPath, err = filepath.EvalSymlinks(path)
	return t, diagnose(err, path)
}

// countSteadily counts again if a subfolder vanished, since its files may have gone to one that was already counted.
func countSteadily(ctx context.Context, blank walk, start string) (tally, error) {
	for range maxCounts {
		w := blank
		w.tally = tally{byEnding: map[string]int64{}, others: otherFiles{}}
		if err := w.visit(ctx, start, 0); !errors.Is(err, errRestless) {
			return w.tally, err
		}
	}
	return tally{}, errRestless
}

// asFolder spells a path so that anything but a folder fails at once. Opening a pipe would block.
func asFolder(path string) string { return path + string(filepath.Separator) + "." }

type walk struct {
	root *os.Root
	open func(name string) (*os.File, error)
	// endings select the files, and known are those that any source selects by.
	endings, known []string

	tally
	entries, watchedBytes int
}

// visit goes into subfolders as it meets them, so that it never holds a list of their paths.
func (w *walk) visit(ctx context.Context, dir string, depth int) error {
	if depth > maxDepth {
		return fault.Field("pfad", "folder.too_deep", strconv.Itoa(maxDepth))
	}
	path := filepath.Join(w.root.Name(), dir)
	failed := func(err error) error {
		if depth > 0 && errors.Is(err, fs.ErrNotExist) {
			return errRestless
		}
		return diagnose(err, path)
	}
	folder, err := w.open(asFolder(dir))
	if err != nil {
		return failed(err)
	}
	defer folder.Close() //nolint:errcheck // it was only read
	if len(w.watch) < maxWatched && w.watchedBytes < maxWatchedBytes {
		w.watch = append(w.watch, path)
		w.watchedBytes += len(path)
	}
	for ctx.Err() == nil {
		entries, err := folder.ReadDir(256)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return failed(err)
		}
		for _, entry := range entries {
			if err := w.take(ctx, dir, entry, depth); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

func (w *walk) take(ctx context.Context, dir string, entry fs.DirEntry, depth int) error {
	w.entries++
	switch {
	case w.entries > maxEntries:
		return fault.Field("pfad", "folder.too_many")
	case isLitter(entry.Name()):
		return nil
	case entry.IsDir():
		return w.visit(ctx, filepath.Join(dir, entry.Name()), depth+1)
	}
	info, err := entry.Info()
	if entry.Type() == fs.ModeSymlink {
		// A link counts only if it leads to a file within the approved folder. None is followed to a folder.
		info, err = w.root.Stat(filepath.Join(dir, entry.Name()))
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return diagnose(err, filepath.Join(w.root.Name(), dir))
	}
	switch {
	case err != nil || !info.Mode().IsRegular():
	case hasEnding(entry.Name(), w.endings):
		w.addFile(entry.Name(), w.countEnding(entry.Name()), info)
	default:
		w.others.add(entry.Name())
	}
	return nil
}

// diagnose words an error of the file system for the folder that it concerns.
func diagnose(err error, path string) error {
	failed, isPathError := errors.AsType[*fs.PathError](err)
	switch {
	case !isPathError:
		return err
	case errors.Is(err, fs.ErrNotExist):
		return fault.Field("pfad", "folder.missing", path)
	case errors.Is(err, fs.ErrPermission):
		return fault.Field("pfad", "folder.denied", path, strconv.Itoa(os.Getuid()))
	}
	return fault.Field("pfad", "folder.unreadable", path, failed.Err.Error())
}

var seed = maphash.MakeSeed()

// addFile counts a file. Its stamp is all that stays the same when it is renamed.
func (t *tally) addFile(name, ending string, info fs.FileInfo) {
	stamp := struct {
		inode          uint64
		size, modified int64
	}{size: info.Size(), modified: info.ModTime().UnixNano()}
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		stamp.inode = stat.Ino
	}
	t.files.Names = append(t.files.Names, maphash.String(seed, name))
	t.files.Stamps = append(t.files.Stamps, maphash.Comparable(seed, stamp))
	t.files.Endings = append(t.files.Endings, ending)
}
