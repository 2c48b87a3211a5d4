package app_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"zaehlwerk/app"
	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/backup"
)

// provideKey gives a stopped world an empty data folder, and a key from its admin.
func provideKey(w *World) {
	key, err := vault.NewKey()
	w.Check(err)
	w.Flags.Data, w.Flags.KeyFile = w.T.TempDir(), filepath.Join(w.T.TempDir(), "secret")
	w.Check(os.WriteFile(w.Flags.KeyFile, []byte(key[0].String()+"\n"), 0o400))
}

func TestALostDatabaseStopsTheStart(t *testing.T) {
	keys := map[string]func(*World){"its own key": func(*World) {}, "a provided key": provideKey}
	for name, lose := range map[string]func(path string) error{
		"gone":    os.Remove,
		"0 bytes": func(path string) error { return os.Truncate(path, 0) },
	} {
		for key, prepare := range keys {
			t.Run(name+" beside "+key, func(t *testing.T) {
				Run(t, func(t *testing.T, w *World) {
					w.Stop()
					prepare(w)
					w.Start()
					w.Admin("anna")
					cfg := w.App.Config
					w.Crash()
					w.Check(lose(cfg.Database()))
					before := w.DataFiles()
					Equal(t, "a server", refusal(w, app.Open), "start.database_lost")
					Equal(t, "a command", refusal(w, app.Attach), "start.database_lost")
					Equal(t, "changes to the files, the log among them", cmp.Diff(before, w.DataFiles()), "")

					w.Check(os.Remove(cfg.KeyFile))
					Equal(t, "starting anew as the refusal says", refusal(w, app.Open), "")
				})
			})
		}
	}
}

func TestAKeyThatAnInstanceWroteTellsOfItsDatabase(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		cfg := w.App.Config
		w.Stop()
		w.Check(os.Remove(cfg.Database()))
		w.Check(os.Remove(filepath.Join(cfg.Data, backup.InstanceFile)))
		Equal(t, "in a folder of the first release", refusal(w, app.Open), "start.database_lost")
		w.Flags.Data, w.Flags.KeyFile = t.TempDir(), cfg.KeyFile
		Equal(t, "with the data's volume not mounted", refusal(w, app.Open), "start.database_lost")
	})
}

func TestAFirstStartThatFailedIsNoLostDatabase(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		w.Stop()
		w.Flags.Data = t.TempDir()
		obstacle := filepath.Join(w.Flags.Data, "zaehlwerk.db-wal")
		w.Check(os.Mkdir(obstacle, 0o700))
		if refusal(w, app.Open) == "" {
			t.Fatal("the first start succeeded")
		}
		w.Check(os.Remove(obstacle))
		Equal(t, "the second start", refusal(w, app.Open), "")
	})
}
