package web

import (
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/views"
)

// refuseOutdated refuses a form that was opened on another version than the current one.
func (v *visit) refuseOutdated(current string) error {
	seen := v.value(views.VersionField)
	if seen == "" || seen == current {
		return nil
	}
	return &fault.Error{Kind: fault.Conflict, Field: views.VersionField, Message: i18n.M("form.changed_meanwhile")}
}
