package source_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"testing"
)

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
		for below, want := range map[string]string{"-private": "not approved", "/../scans-private": "not approved", "/out": "no link may lead out"} {
			ben.Do("POST ich/quellen", fmt.Sprintf(`{"art":"ordner","pfad":%q}`, h.place+below)).Want(422, want)
		}
		add(ben, fmt.Sprintf(`"art":"ordner","pfad":%q`, h.place+"/new")).get().Has("zahlen.neuePost", "2")
	})
}
