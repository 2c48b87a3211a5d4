package backup

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/gofrs/flock"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
)

// ErrBusy refuses a backup, restore or key change while another is under way.
var ErrBusy = fault.New(fault.Conflict, "backup.busy")

// TemporaryPrefix begins the name of every temporary folder. They lie in the
// data folder, as a container may have no other place to write.
const TemporaryPrefix = ".zaehlwerk-"

// exclusively runs fn with an empty workspace, unless this or another process
// has it. The lock is on the data folder itself: a lock file made under sudo
// would shut the server out.
func exclusively(data string, fn func(work string) error) error {
	data, err := filepath.Abs(data)
	if err != nil {
		return err
	}
	lock := flock.New(data, flock.SetFlag(os.O_RDONLY))
	if locked, err := lock.TryLock(); err != nil {
		return explain(err)
	} else if !locked {
		return ErrBusy
	}
	defer lock.Unlock() //nolint:errcheck // closing the folder releases it
	work := filepath.Join(data, TemporaryPrefix+"work")
	if err := errors.Join(os.RemoveAll(work), os.Mkdir(work, 0o700)); err != nil {
		return explain(err)
	}
	defer os.RemoveAll(work) //nolint:errcheck // the next holder tries again
	return explain(fn(work))
}

// explain puts the failure of a disk into words.
func explain(err error) error {
	if _, explained := errors.AsType[*fault.Error](err); explained || err == nil {
		return err
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return explainFile(failed.Path, failed.Err)
	}
	if failed, ok := errors.AsType[*os.LinkError](err); ok {
		return explainFile(failed.New, failed.Err)
	}
	if db.IsDamage(err) {
		return errLiveDamaged
	}
	if db.IsStorageError(err) {
		return fault.New(fault.Unavailable, "backup.data_disk", err.Error())
	}
	return err
}

func explainFile(path string, cause error) error {
	if errors.Is(cause, syscall.ENOSPC) || errors.Is(cause, syscall.EDQUOT) || errors.Is(cause, syscall.EFBIG) {
		return fault.New(fault.Unavailable, "backup.no_room", filepath.Dir(path))
	}
	return fault.New(fault.Unavailable, "backup.file_failed", path, cause.Error())
}
