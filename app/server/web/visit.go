package web

import (
	"cmp"
	"mime"
	"net/http"
	"strings"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/version"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/server/site"
	"zaehlwerk/views"
)

// flashLife is how long an action's result waits for the page that shows it.
const flashLife = time.Minute

// visit is one request and who sent it.
type visit struct {
	*handlers
	w http.ResponseWriter
	r *http.Request

	// user and session are zero for a visitor who is not signed in.
	user          account.User
	session       string
	inMaintenance bool
	// group is the zero User but on a group's pages.
	group account.User

	status int
	// refused is why the form was not taken, and refusal what its page shows of that.
	refused error
	refusal views.Refusal
}

// actor is the visitor at work on the account whose page this is.
func (v *visit) actor() account.Actor {
	actor := v.user.Acting()
	actor.OnPages = true
	if v.group.IsGroup {
		actor.Owner = v.group
	}
	return actor
}

// enterGroup lets a member act for the group that the path names, if it names one.
func (v *visit) enterGroup() error {
	id := v.param("gruppe")
	if id == "" {
		return nil
	}
	actor, err := account.ActingFor(v.DB, v.user, db.ParseID(id))
	v.group = actor.Owner
	return err
}

func (v *visit) owner() account.User { return v.actor().Owner }

func (v *visit) language() i18n.Language { return cmp.Or(v.user.Language, v.browserLanguage()) }

// say renders a sentence of the catalog for the visitor.
func (v *visit) say(key string, args ...string) string { return i18n.M(key, args...).In(v.language()) }

func (v *visit) browserLanguage() i18n.Language {
	return i18n.Negotiate(v.r.Header.Get("Accept-Language"))
}

func (v *visit) param(name string) string { return site.Param(v.r, name) }

func (v *visit) id() db.ID { return db.ParseID(v.param("id")) }

// value is a field of the form, or else of the query.
func (v *visit) value(name string) string {
	if v.r.PostForm.Has(name) {
		return v.r.PostForm.Get(name)
	}
	return v.r.URL.Query().Get(name)
}

// given is a field of the form, or nil if the form has no such field.
func (v *visit) given(name string) *string {
	if !v.r.PostForm.Has(name) {
		return nil
	}
	return new(v.r.PostForm.Get(name))
}

func (v *visit) ticked(name string) bool { return v.value(name) != "" }

// onward is the page that the form's field "weiter" names, if it is one of ours.
func (v *visit) onward() string {
	path := v.value("weiter")
	if !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//") || strings.Contains(path, "/.") ||
		strings.ContainsFunc(path, func(r rune) bool { return r <= ' ' || r == '\\' }) {
		return views.OverviewPath
	}
	return path
}

func (v *visit) redirect(path string) error {
	v.w.Header().Set("Location", v.Site.Path(views.PathFor(v.group.ID, path)))
	v.w.WriteHeader(http.StatusSeeOther)
	return nil
}

// done leads to a page that says the sentence once.
func (v *visit) done(path, key string, args ...string) error {
	return v.doneWith(path, views.Flash{Message: i18n.M(key, args...)})
}

// doneWith leads to a page that shows the flash once.
func (v *visit) doneWith(path string, flash views.Flash) error {
	v.flashes.Put(v.session, flash, flashLife)
	return v.redirect(path)
}

// attach makes the reply a download.
func (v *visit) attach(fileName, contentType string) {
	v.w.Header().Set("Content-Type", contentType)
	v.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": fileName}))
}

// seen is the version that the form showed when it was opened.
func (v *visit) seen() version.Mark { return version.Mark(v.value(version.Field)) }
