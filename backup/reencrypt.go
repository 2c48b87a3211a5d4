package backup

import (
	"context"
	"errors"
	"io"
	"slices"

	"filippo.io/age"

	"zaehlwerk/app/base/durable"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/app/household/audit"
)

const actionDownloaded audit.Action = "sicherung.heruntergeladen"

// instanceKeys are the keys that a stored backup may be encrypted to, the
// newest last. After a key change that broke off, the file has one more than the vault.
func (s *Service) instanceKeys() vault.Key {
	keys := slices.Clone(s.Vault.Key())
	inFile, _ := vault.ReadKey(s.Config.KeyFile) // if it is gone, the vault's are all that is left
	for _, key := range inFile {
		isKnown := slices.ContainsFunc(keys, func(k *age.X25519Identity) bool { return k.String() == key.String() })
		if !isKnown {
			keys = append(keys, key)
		}
	}
	return keys
}

// InstanceSecret opens the automatic backups.
func (s *Service) InstanceSecret() Secret { return secretOf(s.instanceKeys()) }

// OpensHere reports whether a stored backup needs no other secret than the instance key.
func (s *Service) OpensHere(file File) bool { return opensWith(file, s.InstanceSecret()) == nil }

func opensWith(file File, secret Secret) error {
	return file.decrypt(secret, func(io.Reader) error { return nil })
}

// decrypt lets use read what a stored backup holds.
func (f File) decrypt(secret Secret, use func(plain io.Reader) error) error {
	r, err := f.Open()
	if err != nil {
		return err
	}
	defer r.Close() //nolint:errcheck // it is only read
	plain, err := decrypt(r, &secret)
	if err != nil {
		return err
	}
	return use(blamingFile{plain})
}

// Download writes a stored backup to w. One that [Service.OpensHere] would be
// of no use without this machine: it takes a recipient, and is encrypted anew.
func (s *Service) Download(ctx context.Context, actor string, file File, w io.Writer, to age.Recipient) error {
	err := s.CheckFile(ctx, file) // after the first byte, no page could name the cause
	if err != nil {
		return err
	}
	if to == nil {
		err = copyFile(ctx, w, file)
	} else {
		err = reencrypt(ctx, w, file, s.InstanceSecret(), to)
	}
	if err == nil {
		s.note(actor, actionDownloaded, file.Name)
	}
	return explain(err)
}

func copyFile(ctx context.Context, w io.Writer, file File) error {
	r, err := file.Open()
	if err != nil {
		return err
	}
	_, err = io.Copy(w, cancellable{ctx, r})
	return errors.Join(err, r.Close())
}

func reencrypt(ctx context.Context, w io.Writer, file File, from Secret, to age.Recipient) error {
	return file.decrypt(from, func(plain io.Reader) error {
		encrypted, err := encrypt(w, to)
		if err != nil {
			return err
		}
		if _, err := io.Copy(encrypted, cancellable{ctx, plain}); err != nil {
			return err
		}
		return encrypted.Close()
	})
}

// blamingFile tells a backup's damage from the errors of the writer that it is copied to.
type blamingFile struct{ io.Reader }

func (b blamingFile) Read(p []byte) (int, error) {
	n, err := b.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = unreadable(err)
	}
	return n, err
}

// checkAutomaticInReach fails if automatic backups may lie on a disk that is away.
func (s *Service) checkAutomaticInReach() error {
	own := loadInstance(s.Config.Data)
	isAutomatic := func(name string) bool {
		parts := storedName.FindStringSubmatch(name)
		return parts != nil && Kind(parts[1]) == Automatic
	}
	if !slices.ContainsFunc(own.Written, isAutomatic) {
		return nil
	}
	return s.checkFolder(own)
}

// moveFilesTo encrypts the stored backups that one of the old keys opens to the new one.
func (s *Service) moveFilesTo(old, key vault.Key) error {
	if err := s.checkAutomaticInReach(); err != nil {
		return err
	}
	for _, file := range s.Files() {
		if !file.Own || file.Kind == Daily {
			continue
		}
		err := opensWith(file, secretOf(old))
		if err == nil {
			s.Log.Debug("key change: encrypting a backup anew")
			err = durable.Write(file.path, func(w io.Writer) error {
				return reencrypt(context.Background(), w, file, secretOf(old), secretOf(key).recipient)
			})
		}
		switch {
		case fault.Is(err, fault.Invalid):
			s.Log.Warn("a damaged backup could not be encrypted anew", "file", file.Name)
		case err != nil && !fault.Is(err, fault.Unauthenticated): // another secret opens it
			return err
		}
	}
	return nil
}
