// Package durable writes files so that a power cut leaves the old one or the
// new one, and never a part.
package durable

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// Partial ends the name of a file that is still being written, or whose writer was killed.
const Partial = ".partial"

var errNotAFile = errors.New("not a regular file")

// Write replaces the file at path, or the one that it links to, with what fill
// writes. Only its owner can read it.
func Write(path string, fill func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return &fs.PathError{Op: "replace", Path: path, Err: errNotAFile}
	}
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*"+Partial)
	if err != nil {
		return &fs.PathError{Op: "create", Path: path, Err: errors.Unwrap(err)} // the temporary name would puzzle
	}
	defer os.Remove(file.Name()) //nolint:errcheck // gone already unless something failed
	if err := fill(file); err != nil {
		return errors.Join(err, file.Close())
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	return Rename(file.Name(), path)
}

// Copy is [Write] with the contents of another file.
func Copy(from, to string) error {
	return Write(to, func(w io.Writer) error {
		file, err := os.Open(from)
		if err != nil {
			return err
		}
		_, err = io.Copy(w, file)
		return errors.Join(err, file.Close())
	})
}

// Rename moves a file that is on disk already, and waits until its new name is too.
func Rename(from, to string) error {
	Adopt(from, filepath.Dir(to))
	if err := os.Rename(from, to); err != nil {
		return err
	}
	folder, err := os.Open(filepath.Dir(to))
	if err != nil {
		return err
	}
	err = folder.Sync()
	if errors.Is(err, syscall.EINVAL) { // some network shares cannot sync a folder
		err = nil
	}
	return errors.Join(err, folder.Close())
}

// Adopt gives a file to the owner of a folder, so that a command run with sudo
// leaves nothing that the server cannot open.
func Adopt(path, folder string) {
	if info, err := os.Stat(folder); err == nil && os.Geteuid() == 0 {
		owner := info.Sys().(*syscall.Stat_t)
		_ = os.Chown(path, int(owner.Uid), int(owner.Gid)) // not every file system has owners
	}
}
