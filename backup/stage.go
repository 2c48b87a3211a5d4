package backup

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
)

const (
	// MaxUpload is the largest backup that a page takes. The command line has no limit.
	MaxUpload = 2 << 30
	// stageLife is how long an uploaded backup waits for the admin's yes.
	stageLife = 30 * time.Minute
)

var errNotStaged = fault.New(fault.NotFound, "backup.not_staged")

// stage holds the one backup that was uploaded and awaits its confirmation.
type stage struct {
	sync.Mutex
	token    string
	unpacked *Unpacked
	expiry   *time.Timer
}

// Stage unpacks a backup in place of any other that waits. The token that it
// returns finds it again, and only its uploader learns it.
func (s *Service) Stage(ctx context.Context, r io.Reader, secret Secret) (token string, err error) {
	unpacked, err := Unpack(ctx, s.Config, r, secret)
	if err != nil {
		return "", err
	}
	if err := unpacked.Compare(s.DB); err != nil && !db.IsDamage(err) {
		unpacked.Discard()
		return "", explain(err)
	}
	s.staged.Lock()
	defer s.staged.Unlock()
	s.staged.clear()
	token = rand.Text()
	s.staged.token, s.staged.unpacked = token, unpacked
	s.staged.expiry = time.AfterFunc(stageLife, func() { s.Unstage(token) })
	return token, nil
}

// Staged returns the backup that waits under a token.
func (s *Service) Staged(token string) (*Unpacked, error) {
	s.staged.Lock()
	defer s.staged.Unlock()
	if !s.staged.holds(token) {
		return nil, errNotStaged
	}
	return s.staged.unpacked, nil
}

// Unstage discards the backup that waits under a token.
func (s *Service) Unstage(token string) {
	s.staged.Lock()
	defer s.staged.Unlock()
	if s.staged.holds(token) {
		s.staged.clear()
	}
}

// Close discards the backup that waits.
func (s *Service) Close() error {
	s.staged.Lock()
	defer s.staged.Unlock()
	s.staged.clear()
	return nil
}

// Sweep removes what a killed backup or restore has left in the data folder.
func (s *Service) Sweep() error {
	s.staged.Lock()
	defer s.staged.Unlock()
	left, _ := fs.Glob(os.DirFS(s.Config.Data), TemporaryPrefix+"*") // the pattern is valid
	if len(left) == 0 || s.staged.unpacked != nil {
		return nil
	}
	lock := folderLock(s.Config.Data)
	locked, err := lock.TryLock()
	if err != nil || !locked { // what lies there is in use
		return err
	}
	for _, name := range left {
		err = errors.Join(err, os.RemoveAll(filepath.Join(s.Config.Data, name)))
	}
	return errors.Join(err, lock.Unlock())
}

func (s *stage) holds(token string) bool {
	return s.unpacked != nil && subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) == 1
}

func (s *stage) clear() {
	if s.unpacked != nil {
		s.expiry.Stop()
		s.unpacked.Discard()
		s.unpacked = nil
	}
}
