// Package folder counts and watches the files in a scanner folder.
package folder

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"zaehlwerk/app/base/fault"
)

const (
	maxEntries = 200_000
	maxDepth   = 32
)

// Tally is what a count found.
type Tally struct {
	Files int64
	// Folders are the ones that were looked into, for a [Watcher].
	Folders []string
	// FileSystem names the type of the folder's file system.
	FileSystem string
}

// Count counts the files in path and below. It never leaves the folder
// approved, which is path or one above it. fileSystem is that of the last
// count, if there was one.
func Count(ctx context.Context, approved, path, fileSystem string) (Tally, error) {
	root, err := os.OpenRoot(asFolder(approved))
	if err != nil {
		return Tally{}, diagnose(err, path)
	}
	defer root.Close() //nolint:errcheck // it was only read
	start, err := filepath.Rel(approved, path)
	if err != nil {
		return Tally{}, err
	}
	w := walk{root: root}
	if err := w.visit(ctx, start, 0); err != nil {
		return Tally{}, diagnose(err, path)
	}
	if w.Files == 0 && fileSystem != "" && w.FileSystem != fileSystem {
		return Tally{}, fault.Field("pfad", "folder.unmounted", path)
	}
	return w.Tally, nil
}

// asFolder spells a path so that anything but a folder fails at once. Opening a pipe would block.
func asFolder(path string) string { return path + string(filepath.Separator) + "." }

type walk struct {
	Tally
	root    *os.Root
	entries int
}

func (w *walk) visit(ctx context.Context, dir string, depth int) error {
	if depth > maxDepth {
		return fault.Field("pfad", "folder.too_deep", strconv.Itoa(maxDepth))
	}
	below, err := w.read(ctx, dir, depth == 0)
	if depth > 0 && errors.Is(err, fs.ErrNotExist) {
		return nil // it was moved away while we counted
	}
	for _, sub := range below {
		if err == nil {
			err = w.visit(ctx, sub, depth+1)
		}
	}
	return err
}

// read counts one folder's files and returns the folders in it.
func (w *walk) read(ctx context.Context, dir string, top bool) (below []string, err error) {
	file, err := w.root.Open(asFolder(dir))
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it was only read
	if top {
		if w.FileSystem, err = fileSystemOf(file); err != nil {
			return nil, err
		}
	}
	w.Folders = append(w.Folders, filepath.Join(w.root.Name(), dir))
	for ctx.Err() == nil {
		entries, err := file.ReadDir(512)
		if errors.Is(err, io.EOF) {
			return below, nil
		} else if err != nil {
			return nil, err
		}
		if w.entries += len(entries); w.entries > maxEntries {
			return nil, fault.Field("pfad", "folder.too_many")
		}
		for _, entry := range entries {
			switch path := filepath.Join(dir, entry.Name()); {
			case ignored(entry.Name()):
			case entry.IsDir():
				below = append(below, path)
			case w.isFile(entry, path):
				w.Files++
			}
		}
	}
	return nil, ctx.Err()
}

func fileSystemOf(folder *os.File) (string, error) {
	var stat syscall.Statfs_t
	if err := syscall.Fstatfs(int(folder.Fd()), &stat); err != nil {
		return "", &os.PathError{Op: "statfs", Path: folder.Name(), Err: err}
	}
	return fmt.Sprintf("%x", uint32(stat.Type)), nil //nolint:gosec // the type is 32 bits, whatever holds it
}

// isFile counts a link only if it leads to a file within the approved folder.
// Links to folders are not followed, so nothing loops.
func (w *walk) isFile(entry fs.DirEntry, path string) bool {
	if entry.Type() != fs.ModeSymlink {
		return entry.Type().IsRegular()
	}
	target, err := w.root.Stat(path)
	return err == nil && target.Mode().IsRegular()
}

var (
	litter     = []string{"thumbs.db", "desktop.ini", "@eadir", "#recycle", "#snapshot", "@recycle", "$recycle.bin", "lost+found", "system volume information"}
	unfinished = []string{".part", ".tmp", ".partial", ".crdownload", ".filepart"}
)

// ignored reports whether a file or folder is hidden, unfinished or system litter.
func ignored(name string) bool {
	name = strings.ToLower(name)
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") ||
		slices.Contains(litter, name) || slices.Contains(unfinished, filepath.Ext(name))
}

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
