package source_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"zaehlwerk/app/base/db"
)

func folderAt(path string) string { return fmt.Sprintf(`"art":"ordner","pfad":%q`, path) }

func TestAFolderCountsTowardsTheChosenNumber(t *testing.T) {
	inHousehold(t, "ordner", func(_ *testing.T, h household) {
		s := add(h.anna, fmt.Sprintf(`"art":" Ordner","pfad":" '%s/' "`, h.place))
		s.get().Has("name", "scans", "pfad", h.place, "zaehler", "neuePost")
		s.patch(`{"zaehler":"zuerledigen"}`).Want(200).Has("zahlen.neuePost", "0", "zahlen.zuErledigen", "2")
		s.patch(`{"zaehler":"post"}`).Want(422, "zaehler: Use one of")
		s.patch(`{"pfad":"scans"}`).Want(422, "pfad: ", "full path")
	})
}

func TestAUserStaysWithinTheApprovedFolder(t *testing.T) {
	inHousehold(t, "ordner", func(t *testing.T, h household) {
		touch(t, h.place+"-private", "diary.pdf")
		h.Check(os.Symlink("../scans-private", filepath.Join(h.place, "out")))
		h.approve(strconv.Quote(h.place))
		ben := h.User("ben")
		for below, want := range map[string]string{
			"-private": "not approved", "/../scans-private": "not approved", "/out": "no link may lead out",
		} {
			ben.Do("POST ich/quellen", "{"+folderAt(h.place+below)+"}").Want(422, want)
		}
		add(ben, folderAt(h.place+"/new")).get().Has("zahlen.neuePost", "2")
	})
}

func TestOnlyTheChosenEndingsCountAndTheCardNamesTheOthers(t *testing.T) {
	inHousehold(t, "ordner", func(t *testing.T, h household) {
		touch(t, h.place, "a.JPG", "b.xml", "c.xml", "d.log", "Brief Dr.Schneider")
		s, b := add(h.anna, h.fields), h.anna.Browser()
		s.get().Has("endungen", "[]", "zahlen.neuePost", "7")
		s.patch(`{"endungen":["*.PDF, .jpg"]}`).Want(200).Has("endungen", `["pdf","jpg"]`, "zahlen.neuePost", "3")
		b.Get("/profil/quellen").Want(200, "4 other files", "(.xml, .log, …)").Lacks("chneider")
		s.patch(`{"endungen":["a/b"]}`).Want(422, "endungen: ", "no file ending")
		s.patch(`{"endungen":["`+strings.Repeat("x", 33)+`"]}`).Want(422, "endungen: ", "no file ending")
		s.patch(`{"endungen":["tmp"]}`).Want(422, "never count")
		b.Get("/profil/quellen/neu?art=ordner").Want(200, "pdf", "docx")
	})
}

// Earlier versions stored the type of the file system alone.
func TestAFolderThatWasLastSeenOnAShareIsNotPinnedToTheBareMountPoint(t *testing.T) {
	inHousehold(t, "ordner", func(_ *testing.T, h household) {
		s := add(h.anna, h.fields)
		h.Check(h.App.DB.Write(func(tx *db.Tx) error {
			return tx.Change(`UPDATE sources SET memo = json_object('type', 'fe534d42')`)
		}))
		h.setMail(0)
		h.Sleep(time.Hour)
		s.patch(`{"name":"Keller"}`).Want(200)
		h.Sleep(time.Minute)
		s.get().Want(200, "not mounted").Has("zahlen.neuePost", "2")
		s.patch(`{"bestaetigt":true}`).Want(200).Has("zahlen.neuePost", "0", "fehler", "null")
	})
}
