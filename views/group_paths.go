package views

import (
	"slices"
	"strings"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/notice"
)

// A group has the pages of a profile once more, at an address of its own:
// /profil/quellen is /gruppen/3/quellen. Handlers and components spell the
// profile's path, and [Page.URL] leads to the account whose page it is.

// groupSections are the pages below the profile that a group has too.
var groupSections = []string{
	"", notice.SourcesPage, notice.WebhooksPage, notice.RemindersPage, "/schluessel", "/anzeige", "/export",
}

// BelowProfile returns what follows ProfilePath in the path of a page that a group has too.
func BelowProfile(path string) (rest string, shared bool) {
	rest, ok := strings.CutPrefix(path, ProfilePath)
	if !ok {
		return "", false
	}
	section := rest
	if end := strings.IndexAny(section, "?#"); end >= 0 {
		section = section[:end]
	}
	return rest, slices.ContainsFunc(groupSections, func(known string) bool {
		return section == known || known != "" && strings.HasPrefix(section, known+"/")
	})
}

// PathFor turns a profile's path into a group's. Other paths, and all for the zero group, stay.
func PathFor(group db.ID, path string) string {
	rest, shared := BelowProfile(path)
	if group == 0 || !shared {
		return path
	}
	return account.GroupHome(group) + rest
}

// ProfilePathOf is the reverse of [PathFor].
func ProfilePathOf(group db.ID, path string) string {
	rest, ok := strings.CutPrefix(path, account.GroupHome(group))
	if _, shared := BelowProfile(ProfilePath + rest); !ok || !shared {
		return path
	}
	return ProfilePath + rest
}
