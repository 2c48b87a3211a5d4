package web_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
)

var markedTab = regexp.MustCompile(`<a href="([^"]+)"[^>]*>[^<]+<span class="mark"`)

func markedTabs(page Response) string {
	var paths []string
	for _, match := range markedTab.FindAllStringSubmatch(page.Body, -1) {
		paths = append(paths, match[1])
	}
	return strings.Join(paths, " ")
}

// failingFolder gives an account a source that has been unreadable for an hour.
func failingFolder(w *World, admin, owner *Client) {
	folder := w.T.TempDir()
	admin.Do("PUT werkbank/quellen", fmt.Sprintf(`[%q]`, folder)).Want(200)
	owner.Do("POST ich/quellen", fmt.Sprintf(`{"art":"ordner","name":"Arztbriefe","pfad":%q}`, folder)).Want(201)
	w.Check(os.Remove(folder))
	w.Sleep(time.Hour)
}

func TestAGroupsPageSaysWhosePartIsOld(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben")
		home := w.Group("Haushalt", anna, ben)
		path, b := home.User.Home(), ben.Browser()
		failingFolder(w, anna, anna)
		b.Get(path).Want(200).Lacks("out of date", `class="mark"`)

		anna.CountIn(home, true)
		page := b.Get(path).Want(200, "anna’s part of these numbers may be out of date since").Lacks("Arztbriefe")
		Equal(t, "where the mark leads", markedTabs(page), path)
		anna.Browser().Get(path).Want(200, "Your part of these numbers", `<a href="/profil/quellen">`)
	})
}

func TestAGroupsFailingSourceMarksTheGroupsSourcesAndNotAMembers(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna := w.Admin("anna")
		home := w.Group("Haushalt", anna)
		path, b := home.User.Home(), anna.Browser()
		failingFolder(w, anna, home)
		Equal(t, "the group's", markedTabs(b.Get(path).Want(200, "one of the group’s sources")), path+"/quellen")
		Equal(t, "her own", markedTabs(b.Get("/profil/quellen")), "/profil")
	})
}
