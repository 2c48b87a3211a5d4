package backup

import (
	"archive/tar"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"time"

	"filippo.io/age"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/app/household/audit"
)

const actionCreated audit.Action = "sicherung.erstellt"

// Create writes a backup to w, while all other work goes on. Nothing is
// written until the database has been copied and checked.
func (s *Service) Create(ctx context.Context, actor string, w io.Writer, to age.Recipient) error {
	err := exclusively(ctx, s.Config.Data, func(work string) error { return s.write(ctx, work, w, to) })
	if err == nil {
		s.note(actor, actionCreated, "")
	}
	return err
}

// note records what has left the instance. A database that takes no more
// writes is the best reason for a backup, so that does not fail it.
func (s *Service) note(actor string, action audit.Action, subject string) {
	err := s.DB.Write(func(tx *db.Tx) error { return audit.Record(tx, actor, action, subject) })
	if err != nil {
		s.Log.Warn("the audit log took no entry", "action", action, "error", err)
	}
}

func (s *Service) write(ctx context.Context, work string, w io.Writer, to age.Recipient) error {
	// The copy alone would not tell: copying may skip damaged rows, and give a sound file without them.
	if err := s.DB.CheckIntegrity(ctx); err != nil {
		return err
	}
	err := s.Vault.Check()
	if errors.Is(err, vault.ErrWrongKey) {
		return ErrBusy // the server has changed the key since this command read it
	}
	if err != nil {
		return err
	}
	settings, err := s.serverSettings()
	if err != nil {
		return err
	}
	s.Log.Debug("backup: copying the database")
	manifest := Manifest{
		Program: program, Format: format, Version: s.Version, Created: s.DB.Now().UTC().Truncate(time.Second),
		Schema: db.LatestVersion(), Settings: settings, Instance: loadInstance(s.Config.Data).ID,
	}
	snapshot := filepath.Join(work, "snapshot.db")
	if err := s.DB.Snapshot(ctx, snapshot); err != nil {
		return err
	}
	defer os.Remove(snapshot) //nolint:errcheck // this only frees its room before the workspace goes
	if err := s.checkSnapshot(ctx, snapshot, work); err != nil {
		return err
	}
	s.Log.Debug("backup: encrypting")
	if err := pack(ctx, w, to, manifest, s.Vault.Key(), snapshot); err != nil {
		return err
	}
	s.Log.Debug("backup: written")
	return nil
}

// checkSnapshot puts a copy of the database through the checks of a restore.
func (s *Service) checkSnapshot(ctx context.Context, path, work string) error {
	snapshot, err := openChecked(ctx, path, db.LatestVersion(), s.Vault.Key(), work)
	if errors.Is(err, errDamaged) {
		return badCopy(s.Config.Data)
	}
	if err != nil {
		return err
	}
	return snapshot.Close()
}

func badCopy(folder string) error { return fault.New(fault.Unavailable, "backup.bad_copy", folder) }

func pack(
	ctx context.Context, w io.Writer, to age.Recipient, manifest Manifest, key vault.Key, snapshot string,
) error {
	database, err := os.Open(snapshot)
	if err != nil {
		return err
	}
	defer database.Close() //nolint:errcheck // it is only read
	sum := sha256.New()
	size, err := io.Copy(sum, cancellable{ctx, database})
	if err != nil {
		return err
	}
	manifest.SHA256 = hex.EncodeToString(sum.Sum(nil))
	manifestText, err := json.MarshalIndent(manifest, "", "  ")
	if err != nil {
		return err
	}
	encrypted, err := encrypt(w, to)
	if err != nil {
		return err
	}
	archive := tar.NewWriter(encrypted)
	for _, member := range []struct {
		name    string
		content *io.SectionReader
	}{
		{manifestMember, section(append(manifestText, '\n'))},
		{keyMember, section(key.Text())},
		{databaseMember, io.NewSectionReader(database, 0, size)},
	} {
		header := tar.Header{Name: member.name, Size: member.content.Size(), Mode: 0o600, ModTime: manifest.Created}
		if err := archive.WriteHeader(&header); err != nil {
			return err
		}
		if _, err := io.Copy(archive, cancellable{ctx, member.content}); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), encrypted.Close())
}

func encrypt(w io.Writer, to age.Recipient) (io.WriteCloser, error) {
	defer debug.FreeOSMemory() // what scrypt took
	return age.Encrypt(w, to)
}

func section(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

// cancellable lets a long copy end with its context.
type cancellable struct {
	ctx context.Context
	io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.Reader.Read(p)
}
