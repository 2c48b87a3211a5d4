package display

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/server/site"
	"zaehlwerk/static"
	"zaehlwerk/views"
)

// assets changes when an upgrade brings a new style or script, which makes open displays reload.
var assets = tagOf(static.DisplayStyle.Path + static.DisplayScript.Path)

// look is a display at one moment.
type look struct {
	page   *views.Page
	update views.DisplayUpdate
}

// look checks the key each time, so that a revoked display goes blank at once.
func (s *handlers) look(r *http.Request) (look, error) {
	owner, err := s.Accounts.DisplayOwner(s.Site.Caller(r), input.Unquote(site.Param(r, "key")))
	if err != nil {
		return look{}, err
	}
	counters, err := s.Counters.Of(owner.ID)
	if err != nil {
		return look{}, fmt.Errorf("reading the numbers: %w", err)
	}
	members, err := s.Counters.Members(owner.ID)
	if err != nil {
		return look{}, fmt.Errorf("reading the members' numbers: %w", err)
	}
	since, inMaintenance, err := s.doubt(owner.ID)
	if err != nil {
		return look{}, fmt.Errorf("reading whether the numbers are stale: %w", err)
	}

	p := &views.Page{Language: owner.Speaks(), Zone: s.Accounts.Zone(owner)}
	board := views.Board{Numbers: &counters.Numbers, Members: members, SharedOnly: owner.IsGroup && len(members) == 0}
	switch {
	case inMaintenance:
		board.Note = p.Say(i18n.M("display.maintenance").Then(staleSince(p, since)))
	case !since.IsZero():
		board.Note = p.Say(staleSince(p, since))
	default:
		since = s.DB.Now()
	}
	shown := draw(p, board)
	shown.update.Offline = p.Say(i18n.M("display.offline").Then(staleSince(p, since)))
	shown.update.Stalled = p.Say(staleSince(p, since).Then(i18n.M("display.reload")))
	return shown, nil
}

// doubt returns since when an account's numbers may be old, or the zero time, and whether maintenance is on.
func (s *handlers) doubt(owner db.ID) (since time.Time, inMaintenance bool, err error) {
	stale, err := s.Sources.StaleSince(s.DB, owner)
	if err != nil {
		return time.Time{}, false, err
	}
	maintenance, err := s.Maintenance.Since()
	return calendar.Sooner(stale, maintenance), !maintenance.IsZero(), err
}

// staleSince always names the day: an outage may outlast it, and nothing would reword the note.
func staleSince(p *views.Page, since time.Time) i18n.Message {
	return i18n.M("display.stale", since.In(p.Zone).Format(p.T("display.since")))
}

// refusal shows an error in place of the numbers.
func (s *handlers) refusal(w http.ResponseWriter, r *http.Request, err error) (status int, shown look) {
	status, f := site.Refusal(w, r, s.Log, err)
	p := &views.Page{Language: i18n.Negotiate(r.Header.Get("Accept-Language"))}
	shown = draw(p, views.Board{Note: p.Say(f.Message)})
	shown.update.Stalled = p.T("display.reload")
	return status, shown
}

func draw(p *views.Page, board views.Board) look {
	var html strings.Builder
	_ = views.DisplayBoard(p, board).Render(context.Background(), &html) // a Builder takes everything
	return look{p, views.DisplayUpdate{HTML: html.String(), Tag: tagOf(html.String()), Assets: assets}}
}

func tagOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x", sum[:8])
}
