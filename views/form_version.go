package views

import (
	"crypto/sha256"
	"fmt"
	"maps"

	"zaehlwerk/app/base/field"
	"zaehlwerk/app/entry"
	"zaehlwerk/app/event"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/source"
	"zaehlwerk/app/webhook"
)

// VersionField says what was stored when a form was opened, so that an older tab cannot undo a newer save.
const VersionField = entry.VersionField

// Editing has the form carry the version that it began with. Once the visitor
// has been told of another's change, it carries the current one: saving again replaces that.
func (f Form) Editing(current string) Form {
	if f.Values.Get(VersionField) == "" || f.Problem(VersionField) != "" {
		f.Values = maps.Clone(f.Values)
		f.Values.Set(VersionField, current)
	}
	return f
}

func version(shown ...any) string {
	sum := sha256.Sum256(fmt.Appendln(nil, shown...))
	return fmt.Sprintf("%x", sum[:8])
}

// SourceVersion changes with anything that a source's form shows.
func SourceVersion(s source.Source) string { return version(s.Name, field.ToForm(s.Settings)) }

// WebhookVersion changes with anything that a webhook's form shows.
func WebhookVersion(w webhook.Webhook) string {
	return version(w.Name, w.URL, w.Refresh, w.Revive, field.ToForm(w.Kind()))
}

// EventWebhookVersion changes with anything that an event webhook's form shows.
func EventWebhookVersion(w event.Webhook) string { return version(w.URL, w.Types, w.Surveys) }

// ProfileVersion changes with anything that the profile's form shows.
func ProfileVersion(u account.User) string { return version(u.Email, u.ZoneName, u.Language) }
