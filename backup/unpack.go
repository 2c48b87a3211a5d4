package backup

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/durable"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/memory"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/app/config"
)

// Unpacked is a backup that has passed every check and has the current schema.
// It lies in the data folder until it is restored or discarded.
type Unpacked struct {
	Preview
	holdings
	// oldAddress is the public address that was set then, and newAddress the one here.
	oldAddress, newAddress string

	folder string
	key    vault.Key // never on disk
	secret Secret
}

func (u *Unpacked) database() string { return filepath.Join(u.folder, databaseMember) }

// Discard removes the unpacked files.
func (u *Unpacked) Discard() {
	_ = os.RemoveAll(u.folder) // [Service.Sweep] tries again
}

// Unpack reads a backup as a stream, checks it and migrates it. It needs the
// data folder, but neither the database nor the key in it.
func Unpack(ctx context.Context, cfg config.Config, r io.Reader, secret Secret) (unpacked *Unpacked, err error) {
	err = exclusively(ctx, cfg.Data, func(work string) error {
		u := &Unpacked{folder: filepath.Join(work, "unpacked"), secret: secret}
		if err := os.Mkdir(u.folder, 0o700); err != nil {
			return err
		}
		c, err := extract(cancellable{ctx, r}, &u.secret, u.database())
		if ctx.Err() != nil || err != nil {
			return cmp.Or(ctx.Err(), err)
		}
		u.key = c.key
		if err := u.inspect(ctx, c.manifest.Schema, work); err != nil {
			return err
		}
		u.describe(c.manifest, cfg)
		kept := filepath.Join(filepath.Dir(work), TemporaryPrefix+rand.Text())
		if err := os.Rename(u.folder, kept); err != nil {
			return err
		}
		u.folder, unpacked = kept, u
		return nil
	})
	return unpacked, err
}

// describe notes where the backup comes from, and what is different here.
func (u *Unpacked) describe(manifest Manifest, here config.Config) {
	u.Created, u.Version = manifest.Created, manifest.Version
	u.Settings = differences(manifest.Settings, here.Flags)
	u.oldAddress, u.newAddress = manifest.Settings[addressSetting], here.Flags.URL
	u.Foreign = u.Foreign || manifest.Instance == "" || manifest.Instance != loadInstance(here.Data).ID
}

// Verify checks a backup as a restore would. On a machine without a data
// folder it works in the system's temporary one.
func Verify(ctx context.Context, cfg config.Config, r io.Reader, secret Secret) (Preview, error) {
	if _, err := os.Stat(cfg.Data); err != nil {
		cfg.Data, err = durable.Scratch()
		if err != nil {
			return Preview{}, explain(err)
		}
		defer os.RemoveAll(cfg.Data) //nolint:errcheck // the system clears that folder too
	}
	unpacked, err := Unpack(ctx, cfg, r, secret)
	if err != nil {
		return Preview{}, err
	}
	unpacked.Discard()
	return unpacked.Preview, nil
}

// inspect checks and migrates the unpacked database, and reads the preview from it.
func (u *Unpacked) inspect(ctx context.Context, schema int, work string) error {
	database, err := openChecked(ctx, u.database(), schema, u.key, work)
	if err != nil {
		return err
	}
	err = database.Migrate()
	if err == nil {
		err = vault.New(database, u.key).SealMigrated()
	}
	if err == nil {
		err = u.read(database)
	}
	return errors.Join(blameBackup(err), database.Close())
}

// openChecked opens a backup's database if it is sound, has the schema of its
// version and belongs to the key. The schema is compared first, so no foreign trigger ever runs.
func openChecked(ctx context.Context, path string, schema int, key vault.Key, work string) (*db.DB, error) {
	want, err := schemaAt(schema, filepath.Join(work, "reference.db"))
	if err != nil {
		return nil, err
	}
	database, err := db.Open(path, time.Now)
	if err != nil {
		return nil, err
	}
	err = checkSchema(database, schema, want)
	if err == nil {
		err = database.CheckIntegrity(ctx)
	}
	if err == nil {
		err = vault.New(database, key).Check()
	}
	if err != nil {
		return nil, errors.Join(blameBackup(err), database.Close())
	}
	return database, nil
}

func checkSchema(database *db.DB, schema int, want map[string]string) error {
	got, err := database.Schema()
	if err != nil {
		return err
	}
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want))) {
		if definition, known := want[name]; !known || got[name] != definition {
			return foreign(name)
		}
	}
	version, err := database.Version()
	if fault.Is(err, fault.Conflict) || err == nil && version != schema {
		return errDamaged
	}
	return err
}

// blameBackup keeps damage in a backup from being taken for the live database's.
func blameBackup(err error) error {
	if db.IsDamage(err) || errors.Is(err, vault.ErrWrongKey) {
		return errDamaged
	}
	return err
}

// schemas spares each backup's check the migrations of a reference database, and the disk their writes.
var schemas memory.Map[int, map[string]string]

// schemaAt returns what the migrations up to a version make.
func schemaAt(version int, path string) (_ map[string]string, err error) {
	if schema, known := schemas.Load(version); known {
		return schema, nil
	}
	reference, err := db.Open(path, time.Now)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, reference.Close()) }()
	if err := reference.MigrateTo(version); err != nil {
		return nil, err
	}
	schema, err := reference.Schema()
	if err == nil {
		schemas.Store(version, schema)
	}
	return schema, err
}
