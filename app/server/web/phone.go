package web

import (
	"zaehlwerk/app/reminder"
	"zaehlwerk/app/webhook"
	"zaehlwerk/views"
)

// takeSuggestedWishes gives a phone the times that a new one starts with.
func takeSuggestedWishes(v *visit) error {
	suggested := reminder.Suggested()
	var draft webhook.Draft
	draft.Fields = draft.Fields.
		With("zahlen", suggested.Numbers).With("ruhezeit", suggested.Quiet).With("uebersicht", suggested.Summary)
	if err := v.Webhooks.Update(v.actor(), v.id(), draft); err != nil {
		return err
	}
	return v.done(views.NotificationsPath, "form.saved")
}
