package backup

import (
	"archive/tar"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"

	"filippo.io/age"

	"zaehlwerk/app/base/durable"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/base/vault"
)

// maxSmall bounds all that is held in memory: age's header, the manifest and the key.
const maxSmall = 1 << 20

var (
	errNotABackup = fault.New(fault.Invalid, "backup.not_a_backup")
	errDamaged    = fault.New(fault.Invalid, "backup.damaged")
)

func foreign(what string) error {
	return fault.New(fault.Invalid, "backup.foreign", input.Excerpt(what))
}

// contents is what a backup holds beside its database.
type contents struct {
	manifest Manifest
	key      vault.Key
	// sha256 is the checksum of the database as it arrived.
	sha256 string
}

// extract reads a backup to its end, and writes its database to a file.
func extract(r io.Reader, secret *Secret, database string) (c contents, err error) {
	plain, err := decrypt(r, secret)
	if err != nil {
		return c, err
	}
	archive, seen := tar.NewReader(plain), map[string]bool{}
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if errors.Is(err, tar.ErrHeader) && len(seen) == 0 {
			return c, errNotABackup
		}
		if err != nil {
			return c, unreadable(err)
		}
		name := path.Clean(header.Name)
		if header.Typeflag != tar.TypeReg || seen[name] {
			return c, foreign(name)
		}
		seen[name] = true
		if err := c.take(name, header.Size, archive, database); err != nil {
			return c, unreadable(err)
		}
	}
	// Only the last chunk proves that the file is whole.
	padding, err := io.Copy(io.Discard, io.LimitReader(plain, maxSmall))
	if err != nil || padding == maxSmall {
		return c, unreadable(err)
	}
	switch {
	case !seen[manifestMember] || !seen[keyMember] || !seen[databaseMember]:
		return c, errNotABackup
	case c.sha256 != c.manifest.SHA256:
		return c, errDamaged
	}
	return c, nil
}

func decrypt(r io.Reader, secret *Secret) (io.Reader, error) {
	limited, identity := &io.LimitedReader{R: r, N: maxSmall}, &opener{Secret: secret}
	plain, err := age.Decrypt(limited, identity)
	limited.N = math.MaxInt64
	switch {
	case err == nil:
		return plain, nil
	case identity.asked:
		return nil, unreadable(err)
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, cause
	}
	return nil, errNotABackup
}

// unreadable blames the backup, unless err has a cause of its own.
func unreadable(err error) error {
	if cause, ok := errors.AsType[*fault.Error](err); ok {
		return cause
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return cause
	}
	return errDamaged
}

func (c *contents) take(name string, size int64, member io.Reader, database string) (err error) {
	if name == databaseMember {
		c.sha256, err = save(database, size, member)
		return err
	}
	if name != manifestMember && name != keyMember || size > maxSmall {
		return foreign(name)
	}
	text, err := io.ReadAll(member)
	if err != nil {
		return err
	}
	if name == manifestMember {
		c.manifest, err = parseManifest(text)
		return err
	}
	key, ok := vault.ParseKey(text)
	if !ok {
		return errDamaged
	}
	c.key = key
	return nil
}

// save writes a file and returns its checksum. It does not begin what would
// fill the disk, which the live database shares.
func save(path string, size int64, r io.Reader) (string, error) {
	if free, _ := durable.Room(filepath.Dir(path)); free < size {
		return "", fault.New(fault.TooLarge, "backup.does_not_fit", Size(size))
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return "", err
	}
	sum := sha256.New()
	_, err = io.Copy(io.MultiWriter(file, sum), r)
	return hex.EncodeToString(sum.Sum(nil)), errors.Join(err, file.Close())
}
