// Package views renders the pages. A component gets all it shows as typed
// parameters, first among them the [Page], and asks nothing of the database.
//
// Every page works without JavaScript. static/app.js adds to that: an element
// with an id and data-live is kept current, data-copy makes a copy button, and
// a form's data-busy is shown while it is being sent.
package views

import (
	"net/url"
	"strconv"
	"time"

	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/transport/attempt"
	"zaehlwerk/app/transport/outbound"
)

// Page is what every page knows of its visitor. It is large and needed for every sentence, so the components
// of one request share it by pointer.
type Page struct {
	Language i18n.Language
	Zone     *time.Location
	Now      time.Time
	Version  string
	// Base is the sub-path that all links start with, and Path the page's own below it.
	Base, Path string
	// Live is the address that gives this page again, or empty after a refused form.
	Live string
	// Search is what the field in the header holds.
	Search string

	// User is the zero User for a visitor who is not signed in.
	User account.User
	// Groups are the visitor's.
	Groups []account.User
	// Group is the zero User but on a group's pages.
	Group       account.User
	Maintenance bool
	Provider    Provider
	// DiskTrouble is the key of what to say while the disk refuses writes.
	DiskTrouble string
	// Attention has the paths of the pages that show a "!".
	Attention map[string]bool
	Requests  []Request
	// Undecided are the groups for which the overview asks whether the visitor's numbers count.
	Undecided []account.User
	// Members are those of the Group.
	Members []account.Member

	Flash   Flash
	Refusal Refusal
}

// Flash is what an action has to say on the page that follows it, once.
type Flash struct {
	Message i18n.Message
	// Secret is shown for copying, under SecretLabel.
	Secret      string
	SecretLabel i18n.Message
	// Renewed says that a receiver may still hold the secret from before.
	Renewed bool
	// Unneeded folds the secret away, so that it does not look like the next step.
	Unneeded bool
	// Scannable adds a QR code, for a secret that is a link to open on another phone.
	Scannable bool
	Probe     *attempt.Attempt
	// UndoDeadline is the path of an item whose new deadline the message offers to take back.
	UndoDeadline string
	// KeyLink is a new address that holds a key: a display's or a calendar's.
	KeyLink string
}

// Refusal is a form that was sent and not taken.
type Refusal struct {
	Action         string
	Values         url.Values
	Field, Problem string
	// CanAsk says that an admin's approval is all that the form lacks.
	CanAsk bool
}

// T renders a sentence of the catalog.
func (p *Page) T(key string, args ...string) string { return i18n.M(key, args...).In(p.Language) }

// Say renders a message.
func (p *Page) Say(m i18n.Message) string { return m.In(p.Language) }

// Count renders a sentence whose only argument is a number.
func (p *Page) Count(key string, n int) string { return p.T(key, p.Number(int64(n))) }

// URL puts a path below the sub-path. On a group's page, the profile's paths become the group's.
func (p *Page) URL(path string) string { return p.Base + PathFor(p.Group.ID, path) }

// Owner is the account whose page this is.
func (p *Page) Owner() account.User {
	if p.Group.IsGroup {
		return p.Group
	}
	return p.User
}

// Number groups thousands as the language does.
func (p *Page) Number(n int64) string {
	text := strconv.FormatInt(n, 10)
	for i := len(text) - 3; i > 0; i -= 3 {
		text = text[:i] + p.T("format.thousands") + text[i:]
	}
	return text
}

// onlyWorksHere reports whether a link is of no use on any machine but the server itself.
func onlyWorksHere(link string) bool { return outbound.IsLocalhost(outbound.HostOf(link)) }
