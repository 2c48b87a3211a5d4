package backup

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"zaehlwerk/app/base/durable"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/mount"
)

// reserve is the room that a nightly backup leaves to the database.
const reserve = 32 << 20

// Folder is where the nightly backups go.
func (s *Service) Folder() string {
	if folder, err := filepath.Abs(s.Config.BackupDir); err == nil {
		return folder
	}
	return s.Config.BackupDir
}

// SharesDisk reports whether the nightly backups lie on the database's own file
// system, so that one failure would take both.
func (s *Service) SharesDisk() bool {
	var data, backups syscall.Stat_t
	folder := s.Folder()
	for syscall.Stat(folder, &backups) != nil && folder != filepath.Dir(folder) { // it may not exist yet
		folder = filepath.Dir(folder)
	}
	return syscall.Stat(s.Config.Data, &data) == nil && data.Dev == backups.Dev
}

// CheckFolder fails if the backup folder has vanished, or lies on another disk
// than at the last backup. [Service.AcceptFolder] ends that.
func (s *Service) CheckFolder() error { return s.checkFolder(loadInstance(s.Config.Data)) }

func (s *Service) checkFolder(own instance) error {
	if !s.expectsFolder(own) {
		return nil
	}
	now, err := pinOf(s.Folder())
	if errors.Is(err, fs.ErrNotExist) {
		return fault.New(fault.Conflict, "backup.folder_gone", s.Folder())
	}
	if err != nil {
		return explain(err)
	}
	if _, err := own.Pin.Follow(now); err != nil {
		return fault.New(fault.Conflict, "backup.folder_moved", s.Folder())
	}
	return nil
}

// HeldDisk returns the mount point of the backup disk if a swap of it would go
// unseen, because of a line in the systemd unit. Otherwise it is empty.
func (s *Service) HeldDisk() string { return s.hold().Disk }

func (s *Service) hold() mount.Hold {
	folder, err := os.OpenFile(s.Folder(), os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return mount.Hold{}
	}
	defer folder.Close() //nolint:errcheck // it is only read
	if s.SharesDisk() {
		return mount.Hold{}
	}
	return mount.HoldOn(folder)
}

// expectsFolder reports whether an earlier backup has shown where the folder must be.
func (s *Service) expectsFolder(own instance) bool {
	movesWithData := s.Config.Flags.BackupDir == "" && own.BesideData
	return own.Folder == s.Folder() && !movesWithData
}

// pinFolder takes the folder as it is now, and makes it if need be.
func (s *Service) pinFolder(own *instance) error {
	if err := os.MkdirAll(s.Folder(), 0o700); err != nil {
		return err
	}
	pin, err := pinOf(s.Folder())
	if err != nil {
		return err
	}
	own.Folder, own.Pin, own.BesideData = s.Folder(), pin, s.SharesDisk()
	return nil
}

func pinOf(path string) (mount.Pin, error) {
	folder, err := os.OpenFile(path, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return mount.Pin{}, err
	}
	defer folder.Close() //nolint:errcheck // it is only read
	return mount.Of(folder)
}

// checkRoom refuses a nightly backup that would take the last room on the
// database's disk. A daily one to another disk is worth the moment that its snapshot takes.
func (s *Service) checkRoom(kind Kind, sameDisk bool) error {
	if kind == Daily && !sameDisk {
		return nil
	}
	size, err := s.databaseSize()
	if err != nil {
		return err
	}
	need := size + reserve
	if sameDisk {
		need += size
	}
	if free, _ := durable.Room(s.Config.Data); free < need {
		return fault.New(fault.Unavailable, "backup.last_room", s.Config.Data, Size(need))
	}
	return nil
}
