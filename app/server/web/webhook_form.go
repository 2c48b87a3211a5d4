package web

import (
	"strings"

	"zaehlwerk/app/counter"
	"zaehlwerk/app/transport/attempt"
	"zaehlwerk/app/webhook"
	"zaehlwerk/app/webhook/receiver"
	"zaehlwerk/views"
)

func (s *handlers) webhookFormRoutes() []route {
	const create, edit = views.NotificationsPath + "/neu", views.NotificationsPath + "/{id}/bearbeiten"
	return []route{
		page(create, members, showNewWebhook),
		form(create, members, createWebhook, showNewWebhook),
		page(edit, members, showEditWebhook),
		form(edit, members, editWebhook, showEditWebhook),
	}
}

func showNewWebhook(v *visit) error {
	if kind, unknown := receiver.Named(v.value("empfaenger")); unknown == nil {
		// A single number is preselected, because any flow can use it.
		return v.renderWebhookForm(webhook.Webhook{Route: webhook.Route{Receiver: kind.Traits().Name, Counter: counter.NewMail}})
	}
	return v.render(views.ChooseReceiver(v.page()))
}

func showEditWebhook(v *visit) error {
	w, err := v.Webhooks.Get(v.owner().ID, v.id())
	if err != nil {
		return err
	}
	return v.renderWebhookForm(w.Webhook)
}

func (v *visit) renderWebhookForm(w webhook.Webhook) error {
	lines, err := v.Targets.Lines()
	if err != nil {
		return err
	}
	var approved []string
	for _, line := range lines {
		_, open := lines.Covering(webhook.Route{Address: attempt.Address{Origin: line.Place}, Receiver: w.Receiver}.Need())
		if open && strings.HasPrefix(line.Place, "mqtt") == w.Kind().Traits().Broker {
			approved = append(approved, line.Place)
		}
	}
	return v.render(views.WebhookForm(v.page(), w, approved))
}

func (v *visit) webhookDraft() webhook.Draft {
	draft := webhook.Draft{
		Name: v.given("name"), URL: v.given("url"), Receiver: v.given("empfaenger"), Prefix: v.given("praefix"), Counter: v.given("zaehler"),
	}
	// A stored login is never shown, so empty fields mean "keep it".
	login := receiver.Login{Token: v.value("zugang.token"), User: v.value("zugang.benutzer"), Password: v.value("zugang.passwort")}
	if login != (receiver.Login{}) || v.ticked("ohneZugang") {
		draft.Login = &login
	}
	return draft
}

func createWebhook(v *visit) error {
	id, secret, err := v.Webhooks.Create(v.actor(), v.webhookDraft())
	if err != nil {
		return err
	}
	return v.showSecret(id, secret, "webhookpage.created", "webhookpage.created_unverified")
}

func editWebhook(v *visit) error {
	if err := v.Webhooks.Update(v.actor(), v.id(), v.webhookDraft()); err != nil {
		return err
	}
	return v.done(views.WebhookPath(v.id()), "form.saved")
}
