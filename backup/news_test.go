package backup_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"zaehlwerk/app/source/paperless/paperlesstest"
)

func TestAFileRingsOnceAcrossARestore(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		dir := t.TempDir()
		scan := func(name string) {
			h.Check(os.WriteFile(filepath.Join(dir, name), []byte(name), 0o600))
			h.Sleep(10 * time.Minute)
		}
		h.anna.Do("POST ich/quellen", fmt.Sprintf(`{"art":"ordner","pfad":%q}`, dir)).Want(201)
		phone := h.anna.Phone("")
		file := h.backUp()
		scan("a.pdf")
		phone.Want(1)
		h.restore(file, false)
		h.Check(os.Remove(filepath.Join(dir, "a.pdf")))
		scan("second.pdf")
		phone.Says("1 neues Dokument.")

		h.restore(file, false)
		h.Sleep(10 * time.Minute)
		phone.Says()
	})
}

func TestALetterThatCameAfterTheBackupIsNoDeadlineThatHasMovedOn(t *testing.T) {
	inHousehold(t, func(_ *testing.T, h household) {
		const address = "http://paperless.lan:8000"
		archive := paperlesstest.NewServer(paperlesstest.V3)
		h.Net.Serve(address, archive)
		h.anna.Do("POST ich/quellen", fmt.Sprintf(`{"art":"paperless","url":%q,"token":%q,"fristFeld":1}`,
			address, paperlesstest.Token("anna"))).Want(201)
		h.anna.Do("POST ich/eintraege", `{"art":"frist","titel":"Miete","faellig":"2027-01-12"}`).Want(201)
		phone := h.anna.Phone(`"zahlen":["anstehend"]`)
		file := h.backUp()
		h.SetClock(h.Now().Add(24 * time.Hour))
		archive.Change(func(d *paperlesstest.Data) {
			d.Add(paperlesstest.Document{Values: paperlesstest.Values{paperlesstest.Due: "2027-01-20"}})
		})
		h.Sleep(10 * time.Minute)
		phone.Want(1)
		h.restore(file, false)
		phone.Says()
	})
}
