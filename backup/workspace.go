package backup

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/durable"
	"zaehlwerk/app/base/fault"
)

// ErrBusy refuses a backup, restore or key change while another is under way.
var ErrBusy = fault.New(fault.Conflict, "backup.busy")

// TemporaryPrefix begins the name of every temporary folder. They lie in the
// data folder, as a container may have no other place to write.
const TemporaryPrefix = ".zaehlwerk-"

const (
	// Whoever waits for a nightly backup asks every askEvery, for at most maxWait.
	askEvery = 50 * time.Millisecond
	maxWait  = 10 * time.Minute
	// commandPatience is how long a command that writes waits for the folder.
	commandPatience = 30 * time.Second
)

// folderLock is a lock on the data folder itself: a lock file made under sudo
// would shut the server out.
//
// The nightly backup and commands that write take it shared, and everyone else
// exclusively. So any process can tell a holder that is worth waiting for.
func folderLock(data string) *flock.Flock { return flock.New(data, flock.SetFlag(os.O_RDONLY)) }

// exclusively runs fn with an empty workspace. It waits for a nightly backup,
// which nobody asked for, and fails with [ErrBusy] behind anything else.
func exclusively(ctx context.Context, data string, fn func(work string) error) error {
	lock := folderLock(data)
	for waited := time.Duration(0); waited < maxWait; waited += askEvery {
		locked, err := lock.TryLock()
		if err != nil {
			return explain(err)
		}
		if locked {
			return inWorkspace(lock, fn)
		}
		isNightly, err := lock.TryRLock()
		if err != nil || !isNightly {
			break
		}
		if err := errors.Join(lock.Unlock(), pause(ctx, askEvery)); err != nil {
			return err
		}
	}
	return ErrBusy
}

// asNightlyBackup is [exclusively] for the one that the others wait for.
func asNightlyBackup(data string, fn func(work string) error) error {
	lock := folderLock(data)
	locked, err := lock.TryRLock()
	if err != nil {
		return explain(err)
	}
	if !locked {
		return ErrBusy
	}
	return inWorkspace(lock, fn)
}

// inWorkspace runs fn in the folder whose lock is held, and then releases that.
func inWorkspace(lock *flock.Flock, fn func(work string) error) error {
	defer lock.Unlock() //nolint:errcheck // closing the folder releases it
	work, err := makeWorkspace(lock.Path())
	if err != nil {
		return explain(err)
	}
	defer os.RemoveAll(work) //nolint:errcheck // the next holder tries again
	return explain(fn(work))
}

func makeWorkspace(data string) (string, error) {
	if !durable.Writable(data) { // which is the best reason to make a backup
		return durable.Scratch()
	}
	work, err := filepath.Abs(filepath.Join(data, TemporaryPrefix+"work"))
	if err != nil {
		return "", err
	}
	return work, errors.Join(os.RemoveAll(work), os.Mkdir(work, 0o700))
}

// HoldOffRestores lets a command write beside the server. What it wrote during a restore
// would be in neither the safety copy nor the restored data, so each waits for the other.
func HoldOffRestores(data string) (release func() error, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), commandPatience)
	defer cancel()
	lock := folderLock(data)
	_, err = lock.TryRLockContext(ctx, askEvery)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, ErrBusy
	}
	return lock.Unlock, err
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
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
	if db.IsStorageError(err) {
		return fault.New(fault.Unavailable, "backup.data_disk", err.Error())
	}
	return err
}

func explainFile(path string, cause error) error {
	if errors.Is(cause, syscall.ENOSPC) || errors.Is(cause, syscall.EDQUOT) || errors.Is(cause, syscall.EFBIG) {
		return fault.New(fault.Unavailable, "backup.no_room", filepath.Dir(path))
	}
	if errors.Is(cause, syscall.EROFS) {
		return fault.New(fault.Unavailable, "backup.read_only", filepath.Dir(path))
	}
	return fault.New(fault.Unavailable, "backup.file_failed", path, cause.Error())
}
