package backup

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"

	"filippo.io/age"
	"golang.org/x/sys/unix"

	"zaehlwerk/app/base/durable"
	"zaehlwerk/app/base/fault"
)

// writeChecked writes a backup, reads it back from the disk and notes its
// checksum. A worn stick may take a file without complaint and not keep it.
func (i *instance) writeChecked(ctx context.Context, data, path string, fill func(io.Writer) error) error {
	sum := sha256.New()
	if err := durable.Write(path, func(w io.Writer) error { return fill(io.MultiWriter(w, sum)) }); err != nil {
		return err
	}
	onDisk, err := checksum(ctx, path)
	if err == nil && onDisk != hex.EncodeToString(sum.Sum(nil)) {
		err = badCopy(filepath.Dir(path))
	}
	if err != nil {
		return errors.Join(err, os.Remove(path))
	}
	if i.Checksums == nil {
		i.Checksums = map[string]string{}
	}
	i.Checksums[filepath.Base(path)] = onDisk
	return i.save(data)
}

func checksum(ctx context.Context, path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()                                         //nolint:errcheck // it is only read
	_ = unix.Fadvise(int(file.Fd()), 0, 0, unix.FADV_DONTNEED) // where it fails, the system's cache answers
	sum := sha256.New()
	_, err = io.Copy(sum, cancellable{ctx, file})
	return hex.EncodeToString(sum.Sum(nil)), err
}

// CheckFile reads a stored backup to its end, and fails if it is cut, altered or empty.
func (s *Service) CheckFile(ctx context.Context, file File) error {
	err := file.decrypt(s.InstanceSecret(), func(plain io.Reader) error {
		_, err := io.Copy(io.Discard, cancellable{ctx, plain})
		return err
	})
	if errors.Is(err, errNotABackup) { // its name says that it was one
		return errDamaged
	}
	if !fault.Is(err, fault.Unauthenticated) {
		return explain(err)
	}
	written, known := loadInstance(s.Config.Data).Checksums[file.Name]
	if !known {
		return checkLength(file)
	}
	onDisk, err := checksum(ctx, file.path)
	if err == nil && onDisk != written {
		return errDamaged
	}
	return explain(err)
}

// checkLength is all that can be told of a file with neither key nor checksum, such
// as another instance's. It holds a tar, whose length is a whole number of blocks.
func checkLength(file File) error {
	const nonce, chunk, tag, tarBlock = 16, 64 << 10, 16, 512 // age's sizes, and tar's
	r, err := file.Open()
	if err != nil {
		return err
	}
	defer r.Close() //nolint:errcheck // it is only read
	header, err := age.ExtractHeader(r)
	if err != nil {
		return unreadable(err)
	}
	sealed := file.Size - int64(len(header)) - nonce
	chunks := (sealed + chunk + tag - 1) / (chunk + tag)
	if sealed <= 0 || (sealed-chunks*tag)%tarBlock != 0 {
		return errDamaged
	}
	return nil
}
