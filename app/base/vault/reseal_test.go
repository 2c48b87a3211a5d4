package vault_test

import (
	"errors"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/vault"
)

func noError[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// sealedUnder makes a database with one secret, "whsec_old".
func sealedUnder(t *testing.T, key vault.Key) (*db.DB, db.ID) {
	database := noError(db.Open(filepath.Join(t.TempDir(), "test.db"), time.Now))
	t.Cleanup(func() { noError(0, database.Close()) })
	v := vault.New(database, key)
	noError(0, errors.Join(database.Migrate(), v.Check()))
	return database, noError(db.WriteAndReturn(database, func(tx *db.Tx) (db.ID, error) {
		return v.Seal(tx, "whsec_old")
	}))
}

func TestAfterResealingOnlyTheNewKeyOpens(t *testing.T) {
	old, fresh := noError(vault.NewKey()), noError(vault.NewKey())
	database, id := sealedUnder(t, old)
	v := vault.New(database, old)
	noError(0, database.Write(func(tx *db.Tx) error { return v.Reseal(tx, fresh) }))
	if !slices.Equal(v.Key(), fresh) {
		t.Error("the vault still holds the old key")
	}
	if got, err := vault.New(database, fresh).Open(database, id); got != "whsec_old" {
		t.Errorf("the new key opens %q (%v)", got, err)
	}
	if got, err := vault.New(database, old).Open(database, id); !errors.Is(err, vault.ErrLost) {
		t.Errorf("the old key opens %q (%v)", got, err)
	}
	if err := vault.New(database, old).Check(); !errors.Is(err, vault.ErrWrongKey) {
		t.Errorf("the old key's check gives %v", err)
	}
}

func TestAfterAFailedResealingBothKeysTogetherOpenEverything(t *testing.T) {
	old, fresh := noError(vault.NewKey()), noError(vault.NewKey())
	database, before := sealedUnder(t, old)
	v, lost := vault.New(database, old), errors.New("the transaction is lost")
	err := database.Write(func(tx *db.Tx) error { return errors.Join(v.Reseal(tx, fresh), lost) })
	if !errors.Is(err, lost) {
		t.Fatal(err)
	}
	after := noError(db.WriteAndReturn(database, func(tx *db.Tx) (db.ID, error) { return v.Seal(tx, "whsec_new") }))
	for _, key := range []vault.Key{v.Key(), slices.Concat(old, fresh)} {
		restarted := vault.New(database, key)
		got := noError(restarted.Open(database, before)) + noError(restarted.Open(database, after))
		if got != "whsec_oldwhsec_new" {
			t.Errorf("the secrets are %q", got)
		}
	}
}

func TestResealingWithoutTheOldKeyGivesItsSecretsUp(t *testing.T) {
	database, id := sealedUnder(t, noError(vault.NewKey()))
	v := vault.New(database, noError(vault.NewKey()))
	noError(0, database.Write(func(tx *db.Tx) error { return v.Reseal(tx, v.Key()) }))
	if err := v.Check(); err != nil {
		t.Errorf("the new key's check gives %v", err)
	}
	if _, err := v.Open(database, id); !errors.Is(err, vault.ErrLost) || noError(vault.Lost(database)) != 1 {
		t.Errorf("opening gives %v, with %d lost", err, noError(vault.Lost(database)))
	}
}
