package web

import (
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/event"
	"zaehlwerk/views"
)

func eventFormRoutes() []route {
	const create, edit = views.EventWebhooksPath + "/neu", oneEventWebhook + "/bearbeiten"
	return []route{
		page(create, admins, showNewEventWebhook),
		form(create, admins, createEventWebhook, showNewEventWebhook),
		page(edit, admins, showEditEventWebhook),
		form(edit, admins, editEventWebhook, showEditEventWebhook),
	}
}

func showNewEventWebhook(v *visit) error {
	return v.render(views.EventWebhookForm(v.page(), event.Webhook{}))
}

func showEditEventWebhook(v *visit) error {
	w, err := v.Events.Get(v.id())
	if err != nil {
		return err
	}
	return v.render(views.EventWebhookForm(v.page(), w))
}

func (v *visit) eventWebhookDraft(stored event.Webhook) event.Draft {
	return event.Draft{
		URL:     new(v.value("url")),
		Types:   new(append(input.List(v.value("ereignisse")), v.r.PostForm["bekannte"]...)),
		Surveys: new(stored.SplitSurveys(v.value("umfragen"))),
		Seen:    v.seen(),
	}
}

func createEventWebhook(v *visit) error {
	id, secret, err := v.Events.Create(v.r.Context(), v.user, v.eventWebhookDraft(event.Webhook{}))
	if err != nil {
		return err
	}
	return v.doneWith(views.EventWebhookPath(id), secretFlash("eventpage.created", secret))
}

func editEventWebhook(v *visit) error {
	stored, err := v.Events.Get(v.id())
	if err != nil {
		return err
	}
	if err := v.Events.Update(v.r.Context(), v.user, v.id(), v.eventWebhookDraft(stored)); err != nil {
		return err
	}
	return v.done(views.EventWebhookPath(v.id()), "form.saved")
}
