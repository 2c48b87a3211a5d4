package backup_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"zaehlwerk/app"
	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/app/transport/signature"
)

func TestAKeyChangeGoesUnnoticedByReceivers(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		older, old := h.backUp(), h.App.Vault.Key()
		var users sync.WaitGroup
		for i := range 5 { // secrets that are sealed meanwhile
			users.Go(func() {
				h.anna.Do("POST ich/webhooks", fmt.Sprintf(`{"name":"%d","url":%q,"aktiv":false}`, i, h.receiver.URL)).
					Want(http.StatusCreated)
			})
		}
		h.Check(h.App.Backups.ChangeKey("anna"))
		users.Wait()
		Equal(t, "the old key", vault.New(h.App.DB, old).Check(), vault.ErrWrongKey)
		Equal(t, "a file holds the old key", h.DataHolds(old[0].String()), false)
		h.Restart()
		h.Check(h.App.Backups.ChangeKey("anna")) // it would give up what it cannot open
		Equal(t, "lost secrets", must(h.App.Backups.LostSecrets()), 0)
		h.wantDelivery()
		h.restore(older, false)
		h.Restart()
		h.wantDelivery()
	})
}

func TestAKeyFileOfTheAdminsOwnIsLeftAlone(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		own := sheet.String() + "\n" + h.App.Vault.Key()[0].String() + "\n"
		h.Check(os.WriteFile(h.App.Config.KeyFile, []byte(own), 0o600))
		h.Restart()
		Equal(t, "the key file is unchanged", h.DataFiles()["key.txt"], own)
	})
}

func TestAKeyFileThatCannotBeReplacedChangesNothing(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		key := h.App.Config.KeyFile
		h.Check(os.Rename(key, key+".away"))
		h.Check(os.Mkdir(key, 0o700))
		wantFault(t, h.App.Backups.ChangeKey("anna"), "backup.key_file_fixed")
		h.Check(os.Remove(key))
		h.Check(os.Rename(key+".away", key))
		h.Restart()
		h.wantDelivery()
	})
}

func TestALostKeyCostsOnlyTheSecrets(t *testing.T) {
	for name, lose := range map[string]func(path string) error{
		"missing":    os.Remove,
		"wrong":      func(path string) error { return os.WriteFile(path, []byte(sheet.String()), 0o600) },
		"unreadable": func(path string) error { return os.WriteFile(path, nil, 0o600) },
	} {
		t.Run(name, func(t *testing.T) {
			inHousehold(t, func(t *testing.T, h household) {
				h.addEntry("Miete")
				h.Stop()
				h.Check(lose(filepath.Join(h.Flags.Data, "key.txt")))
				h.Check(h.whileStopped(func(data app.Stopped) error {
					_, err := data.ChangeKey(false)
					wantIn(t, "the refusal of a plain key change", fmt.Sprint(err), "rekey --lost")
					givenUp, err := data.ChangeKey(true)
					Equal(t, "secrets given up", givenUp, 2)
					return err
				}))
				h.Start()
				h.Sleep(time.Minute)
				h.receiver.Want(0)
				Equal(t, "entries", h.titles(), "Miete")
				browser := h.anna.Browser()
				browser.Get("/profil/benachrichtigungen").Want(http.StatusOK, "lost with the old instance key")
				browser.Get("/werkbank/wartung").Want(http.StatusOK, "2 secrets were lost")

				h.restore(h.backUp(), false) // a backup with a lost secret is a sound one
				renewed := h.anna.Do("POST "+h.hook.Path+"/geheimnis", "").Want(http.StatusOK)
				h.hook.Secret = signature.Secret(renewed.Get("geheimnis"))
				h.anna.Do("PATCH "+h.hook.Path, `{"name":"Diele"}`).Want(http.StatusOK).Has("geheimnisVerloren", "true")
				h.Sleep(time.Minute)
				h.receiver.Want(0) // not even to the origin
				h.anna.Do("PATCH "+h.hook.Path, `{"url":"`+h.receiver.URL+`"}`).Want(http.StatusOK)
				h.wantDelivery()
				Equal(t, "lost secrets", must(h.App.Backups.LostSecrets()), 0)
			})
		})
	}
}

func TestAKeyThatIsNotLostCostsNothing(t *testing.T) {
	inHousehold(t, func(_ *testing.T, h household) {
		h.Stop()
		h.Check(h.whileStopped(func(data app.Stopped) error {
			_, err := data.ChangeKey(true)
			return err
		}))
		h.Start()
		h.wantDelivery()
	})
}
