package views

import (
	"slices"
	"strings"
)

// The paths of the pages in the navigation.
const (
	OverviewPath      = "/"
	SignInPath        = "/anmelden"
	ProfilePath       = "/profil"
	SourcesPath       = "/profil/quellen"
	NotificationsPath = "/profil/benachrichtigungen"
	AllWebhooksPath   = "/werkbank/webhooks"
	PlacesPath        = "/werkbank/quellen"
	EventWebhooksPath = "/werkbank/ereignis-webhooks"
	UsersPath         = "/werkbank/benutzer"
	AuditPath         = "/werkbank/protokoll"
	UpkeepPath        = "/werkbank/wartung"
)

type tab struct{ path, label string }

// area is an item of the main navigation, which leads to its first tab.
type area struct {
	prefix, label, icon string
	tabs                []tab
}

const (
	tilesIcon   = "M4 4h7v7H4zM13 4h7v7h-7zM4 13h7v7H4zM13 13h7v7h-7z"
	personIcon  = "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM4 21c0-4 3.5-6 8-6s8 2 8 6"
	slidersIcon = "M4 7h9M19 7h1M4 17h1M11 17h9M16 4a3 3 0 1 0 0 6 3 3 0 0 0 0-6zM8 14a3 3 0 1 0 0 6 3 3 0 0 0 0-6z"
)

var areas = []area{
	{"/", "nav.overview", tilesIcon, []tab{{OverviewPath, "nav.overview"}}},
	{"/profil", "nav.profile", personIcon, []tab{
		{ProfilePath, "nav.account"}, {SourcesPath, "nav.sources"}, {NotificationsPath, "nav.notifications"},
		{DisplaySetupPath, "display.title"},
	}},
	{"/werkbank", "nav.workbench", slidersIcon, []tab{
		{AllWebhooksPath, "nav.webhooks"}, {PlacesPath, "nav.sources"}, {EventWebhooksPath, "nav.events"},
		{UsersPath, "nav.users"}, {AuditPath, "nav.audit"}, {UpkeepPath, "nav.upkeep"},
	}},
}

func (p Page) areas() []area {
	if p.User.Admin {
		return areas
	}
	return areas[:2]
}

// place returns the area and the tab that the page belongs to.
func (p Page) place() (current area, tabPath string) {
	for _, a := range p.areas() {
		if strings.HasPrefix(p.Path, a.prefix) {
			current = a
		}
	}
	for _, t := range current.tabs {
		if strings.HasPrefix(p.Path, t.path) && len(t.path) > len(tabPath) {
			tabPath = t.path
		}
	}
	return current, tabPath
}

func (p Page) tabLabel(t tab) string {
	if p.Group.IsGroup && t.path == ProfilePath {
		return p.T("group.one")
	}
	return p.T(t.label)
}

func (p Page) needsAttention(a area) bool {
	return slices.ContainsFunc(a.tabs, func(t tab) bool { return p.Attention[t.path] })
}
