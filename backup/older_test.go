package backup_test

import (
	"os"
	"path/filepath"
	"testing"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/backup"
)

func TestABackupOfAnOlderSchemaIsMigrated(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		path := filepath.Join(t.TempDir(), "first.db")
		first := must(db.Open(path, h.Now))
		h.Check(first.MigrateTo(1))
		h.Check(vault.New(first, h.App.Vault.Key()).Check())
		h.Check(first.Close())
		alter(path, `INSERT INTO users VALUES (1, 'Oma', 'oma', '', 1, '', '', '', '', 0)`)

		h.restore(repack(membersOf(h.backUp()), must(os.ReadFile(path)), func(m *backup.Manifest) { m.Schema = 1 }),
			true)
		Equal(t, "schema", must(h.App.DB.Version()), db.LatestVersion())
		oma := (&Client{World: h.World, User: must(h.App.Accounts.Named("oma"))}).WithLevel("werkbank")
		oma.Publish("document.added", `{}`)
	})
}
