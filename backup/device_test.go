package backup_test

import (
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	"zaehlwerk/app"
	. "zaehlwerk/app/apptest"
)

func TestARestoreKeepsDevicesButRevivesNoneThatHasEnded(t *testing.T) {
	for name, restore := range map[string]func(household, []byte){
		"on the page": func(h household, file []byte) { h.restore(file, true) },
		"twice": func(h household, file []byte) {
			h.restore(file, false)
			h.restore(file, true)
		},
		"by a command": func(h household, file []byte) {
			h.Stop()
			h.restoreStopped(file)
			h.Start()
		},
	} {
		t.Run(name, func(t *testing.T) {
			inHousehold(t, func(_ *testing.T, h household) {
				ben := h.User("ben")
				b := ben.Browser()
				signedOut := b.RemindHere()
				deleted, hook := ben.Device("")
				kept, _ := ben.Device(`"hinweise":false`)
				file := h.backUp()
				ben.Do("DELETE "+hook.Path, "").Want(204)
				b.Post("/abmelden")

				restore(h, file)
				h.Sleep(time.Minute)
				kept.Take()
				ben.Push(1)
				kept.Shows("1 new document.")
				signedOut.Want(0)
				deleted.Want(0)
				ben.Do("GET ich/webhooks", "").Has("#", "1")
			})
		})
	}
}

func TestARestoreRevivesNoDeviceOfARevokedKey(t *testing.T) {
	inHousehold(t, func(_ *testing.T, h household) {
		ben := h.User("ben")
		stolen := ben.WithLevel("schreiben")
		thiefs, hook := stolen.Device("")
		file := h.backUp()
		ben.Do("PATCH "+hook.Path, h.Subscribe().Draft("")).Want(200) // so the revocation ends no device here
		owner := must(h.App.Accounts.Named("ben"))
		keys := must(h.App.Accounts.Keys(owner.ID))
		h.Check(h.App.Accounts.RevokeKey(owner.Acting(), keys[len(keys)-1].ID))

		h.restore(file, true)
		ben.Push(1)
		h.Sleep(time.Minute)
		thiefs.Want(0)
		ben.Do("GET ich/webhooks", "").Has("#", "0")
	})
}

func TestThePushKeySurvivesAKeyChangeAndAMove(t *testing.T) {
	inHousehold(t, func(_ *testing.T, h household) {
		device, _ := h.anna.Device("")
		key := h.anna.Do("GET ich/push-schluessel", "").Get("schluessel")
		h.Check(h.App.Backups.ChangeKey("anna"))
		h.Restart()
		h.anna.Do("GET ich/push-schluessel", "").Has("schluessel", key)
		h.onNewMachineWith(h.backUp())
		h.anna.Do("GET ich/push-schluessel", "").Has("schluessel", key)
		h.anna.Push(1)
		device.Shows("1 neues Dokument.")
	})
}

func TestADeviceRenewsItselfAfterTheInstanceKeyWasLost(t *testing.T) {
	inHousehold(t, func(_ *testing.T, h household) {
		b := h.User("ben").Browser()
		b.RemindHere()
		key := b.Get("/geraet/zustand").Get("schluessel")
		h.Stop()
		h.Check(os.Remove(filepath.Join(h.Flags.Data, "key.txt")))
		h.Check(h.whileStopped(func(data app.Stopped) error {
			_, err := data.ChangeKey(true)
			return err
		}))
		h.Start()
		b.Get("/geraet/zustand").Has("erneuern", "true").Lacks(key)
		renewed := h.Subscribe()
		b.Post("/geraet/erneuern", renewed.Form()...).Want(200)
		renewed.Shows("You have nothing open.")
		b.Get("/geraet/zustand").Lacks("erneuern")
	})
}

func TestADeviceThatChangesHandsDuringDamageStaysEnded(t *testing.T) {
	for name, restore := range map[string]func(household, []byte){
		"on the page": func(h household, file []byte) { h.restore(file, true) },
		"after a restart": func(h household, file []byte) {
			h.Restart()
			h.restore(file, true)
		},
		"by a command": func(h household, file []byte) {
			h.Stop()
			h.restoreStopped(file)
			h.Start()
		},
	} {
		t.Run(name, func(t *testing.T) {
			inHousehold(t, func(_ *testing.T, h household) {
				h.useForAWhile()
				ben := h.User("ben")
				signIn := func(b *Browser, name string) *Browser {
					b.Post("/anmelden", "name", name, "passwort", Password)
					return b
				}
				leaving, lent, own := ben.Browser(), signIn(h.Browser(), "ben"), signIn(h.Browser(), "ben")
				signedOut, takenOver, kept := leaving.RemindHere(), lent.RemindHere(), own.RemindHere()
				file := h.backUp()
				h.restartWithBlank(h.lastSectorOf("entries"))
				h.wantDamageReported()

				copied, address := h.Browser(), must(url.Parse(h.Base))
				copied.Jar.SetCookies(address, leaving.Jar.Cookies(address))
				leaving.Post("/abmelden").Want(200).Lacks("Signed in as")
				copied.Get("/profil").Lacks("Signed in as")
				leaving.Get("/geraet/zustand").Want(200).Has("eingerichtet", "false")
				signIn(lent, "anna")
				signIn(own, "ben").Get("/geraet/zustand").Want(503)

				restore(h, file)
				h.Sleep(time.Minute)
				kept.Take()
				ben.Push(1)
				kept.Shows("1 new document.")
				signedOut.Want(0)
				takenOver.Want(0)
				signIn(own, "ben").Get("/profil/erinnerungen").
					Want(200, "you signed out there", "someone else signed in")
			})
		})
	}
}
