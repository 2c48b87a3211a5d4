package web

import (
	"errors"
	"net/http"

	"github.com/a-h/templ"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/maintenance"
	"zaehlwerk/app/server/site"
	"zaehlwerk/views"
)

// liveHeader marks the script's requests, which must not use up a flash.
const liveHeader = "Zaehlwerk-Live"

// page gathers what every page shows. Call it once, when nothing can fail any more.
func (v *visit) page() *views.Page {
	p := &views.Page{
		Language: v.language(), Zone: v.Accounts.Zone(v.user), Now: v.DB.Now(), Version: v.Version,
		Base: v.Site.Path(""), Path: views.ProfilePathOf(v.group.ID, v.r.URL.Path),
		User: v.user, Group: v.group, Maintenance: v.inMaintenance, Refusal: v.refusal,
		Provider: v.providerView(),
	}
	if v.r.Method == http.MethodGet && v.status == http.StatusOK {
		p.Live = v.Site.Path(v.r.URL.RequestURI())
	}
	if v.user.ID == 0 {
		return p
	}
	if v.r.Header.Get(liveHeader) == "" {
		p.Flash, _ = v.flashes.Take(v.session)
	}
	if trouble := v.DB.KnownTrouble(); trouble != nil {
		p.DiskTrouble = troubleNotices[trouble.Cause]
	}
	// The page is worth more than its "!" and its questions.
	if err := v.addHousehold(p); err != nil && !db.IsDamage(err) {
		v.Log.Error("could not tell what needs attention", "error", err)
	}
	return p
}

// wording is a page that can only put things into words. Unlike [visit.page], it asks the database nothing.
func (v *visit) wording() *views.Page {
	return &views.Page{Language: v.language(), Zone: v.Accounts.Zone(v.user), Now: v.DB.Now()}
}

// addHousehold adds the visitor's groups, what waits for them, and on a group's page its members.
func (v *visit) addHousehold(p *views.Page) (err error) {
	p.Groups, err = account.GroupsOf(v.DB, v.user.ID)
	if err == nil {
		p.Attention, err = v.attention(p.Groups)
	}
	if err == nil && p.ShowsRequests() {
		p.Requests, err = v.requests()
	}
	if err == nil && p.Path == views.OverviewPath {
		p.Undecided, err = account.Undecided(v.DB, v.user.ID)
	}
	if err == nil && v.group.IsGroup {
		p.Members, err = account.Members(v.DB, v.group.ID)
	}
	return err
}

// troubleNotices are the keys of what every page says while nothing can be stored.
var troubleNotices = map[db.Cause]string{
	db.DiskFull: "nav.disk_full", db.DiskBroken: "nav.disk_broken",
	db.Locked: "damage.locked_notice", db.Damaged: "damage.notice",
}

func (v *visit) render(component templ.Component) error {
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(v.status)
	_ = component.Render(v.r.Context(), v.w) // it fails only if the browser has gone
	return nil
}

// fail shows an error as a page of its own.
func (v *visit) fail(err error) {
	status, f := site.Refusal(v.w, v.r, v.Log, err)
	v.status, v.refusal = status, views.Refusal{}
	v.w.Header().Del("Content-Disposition")
	if errors.Is(err, maintenance.ErrActive) && v.r.Method == http.MethodGet {
		_ = v.render(views.BackSoon(v.page()))
		return
	}
	p := v.page()
	_ = v.render(views.Message(p, p.T(refusalTitle(f.Kind)), p.Say(f.Message)))
}

func refusalTitle(kind fault.Kind) string {
	switch kind {
	case fault.NotFound:
		return "nav.not_found"
	case fault.Unavailable:
		return "nav.back_soon"
	default:
		return "nav.refused"
	}
}
