package views

import (
	"slices"
	"strings"

	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/notice"
)

// The paths of the pages in the navigation.
const (
	OverviewPath      = "/"
	DonePath          = "/?erledigt=1"
	SignInPath        = "/anmelden"
	ProfilePath       = account.ProfilePage
	SourcesPath       = ProfilePath + notice.SourcesPage
	NotificationsPath = ProfilePath + notice.WebhooksPage
	AllWebhooksPath   = notice.AllWebhooksPage
	PlacesPath        = notice.AllSourcesPage
	EventWebhooksPath = notice.EventWebhooksPage
	UsersPath         = "/werkbank/benutzer"
	AuditPath         = "/werkbank/protokoll"
	UpkeepPath        = notice.UpkeepPage
)

const signOutPath = "/abmelden"

type tab struct {
	path, label string
	// wiring is true for a page that only whoever wires up the household needs.
	wiring bool
}

// area is an item of the main navigation, which leads to its first tab.
type area struct {
	prefix, label, icon string
	tabs                []tab
}

const (
	tilesIcon   = "M4 4h7v7H4zM13 4h7v7h-7zM4 13h7v7H4zM13 13h7v7h-7z"
	doneIcon    = "M12 3.5a8.5 8.5 0 1 0 0 17 8.5 8.5 0 0 0 0-17zM8.3 12.3l2.6 2.6 4.8-5.3"
	personIcon  = "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM4 21c0-4 3.5-6 8-6s8 2 8 6"
	slidersIcon = "M4 7h9M19 7h1M4 17h1M11 17h9M16 4a3 3 0 1 0 0 6 3 3 0 0 0 0-6zM8 14a3 3 0 1 0 0 6 3 3 0 0 0 0-6z"
)

var areas = []area{
	{"/", "nav.overview", tilesIcon, []tab{{path: OverviewPath, label: "nav.overview"}}},
	{DonePath, "list.done", doneIcon, []tab{{path: DonePath, label: "list.done"}}},
	{ProfilePath, "nav.profile", personIcon, []tab{
		{path: ProfilePath, label: "nav.profile"},
		{path: RemindersPath, label: "nav.reminders"},
		{path: SourcesPath, label: "nav.sources", wiring: true},
		{path: NotificationsPath, label: "nav.notifications", wiring: true},
		{path: DisplaySetupPath, label: "display.title", wiring: true},
	}},
	{"/werkbank", "nav.workbench", slidersIcon, []tab{
		{path: AllWebhooksPath, label: "nav.webhooks"},
		{path: PlacesPath, label: "nav.sources"},
		{path: EventWebhooksPath, label: "nav.events"},
		{path: UsersPath, label: "nav.users"},
		{path: AuditPath, label: "nav.audit"},
		{path: UpkeepPath, label: "nav.upkeep"},
	}},
}

func (p *Page) areas() []area {
	if p.User.Admin {
		return areas
	}
	return areas[:len(areas)-1]
}

// place returns the area and the tab that the page belongs to.
func (p *Page) place() (current area, tabPath string) {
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

// tabsOf spares a member the wiring, unless they are in it or it needs their attention.
func (p *Page) tabsOf(a area, currentPath string) []tab {
	needed := func(t tab) bool { return t.wiring && (t.path == currentPath || p.marks(t.path)) }
	if p.User.Admin || slices.ContainsFunc(a.tabs, needed) {
		return a.tabs
	}
	return slices.DeleteFunc(slices.Clone(a.tabs), func(t tab) bool { return t.wiring })
}

// marks reports whether a page of the account that is shown has a "!".
func (p *Page) marks(path string) bool { return p.Attention[PathFor(p.Group.ID, path)] }

// showsList reports whether the page is the overview, what was done, or a search.
func (p *Page) showsList() bool { return p.Path == OverviewPath || p.Path == DonePath }

func (p *Page) tabLabel(t tab) string {
	if p.Group.IsGroup && t.path == ProfilePath {
		return p.T("group.one")
	}
	return p.T(t.label)
}

func (p *Page) needsAttention(a area) bool {
	return slices.ContainsFunc(a.tabs, func(t tab) bool { return p.Attention[t.path] })
}
