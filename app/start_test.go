package app_test

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"zaehlwerk/app"
	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/app/config"
)

// refusal opens a world's data folder, and returns the key of the message that refuses it.
func refusal(w *World, open func(config.Config, app.Options) (*app.App, error)) string {
	w.T.Helper()
	cfg, err := w.Flags.Parse()
	w.Check(err)
	opened, err := open(cfg, w.Options())
	if err == nil {
		w.Check(opened.Close())
		return ""
	}
	return fault.Of(err).Message.Key
}

func TestARefusedStartChangesNothing(t *testing.T) {
	for want, spoil := range map[string]func(*World) error{
		"start.newer_database": func(w *World) error {
			return w.App.DB.Write(func(tx *db.Tx) error { return tx.Exec(`PRAGMA user_version = 999`) })
		},
		"start.key_wrong": func(w *World) error {
			key, err := vault.NewKey()
			w.Check(err)
			return key.Save(w.App.Config.KeyFile)
		},
		"start.key_unreadable": func(w *World) error { return os.WriteFile(w.App.Config.KeyFile, nil, 0o600) },
		"start.key_missing":    func(w *World) error { return os.Remove(w.App.Config.KeyFile) },
	} {
		Run(t, func(t *testing.T, w *World) {
			w.Check(spoil(w))
			w.Stop()
			before := w.DataFiles()
			Equal(t, "a server", refusal(w, app.Open), want)
			Equal(t, "a command", refusal(w, app.Attach), want)
			Equal(t, "changes to the files", cmp.Diff(before, w.DataFiles()), "")
		})
	}
}

func TestBesideAServerACommandWorksButNeverMigrates(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		Equal(t, "a second server", refusal(w, app.Open), "start.running")
		Equal(t, "a command", refusal(w, app.Attach), "")
		w.Check(w.App.DB.Write(func(tx *db.Tx) error { return tx.Exec(`PRAGMA user_version = 0`) }))
		Equal(t, "a command of a newer version", refusal(w, app.Attach), "start.older_server")
	})
}
