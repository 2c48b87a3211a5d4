package web

import (
	"io"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/transport/signature"
	"zaehlwerk/app/webhook"
	"zaehlwerk/views"
)

func (s *handlers) webhookRoutes() []route {
	const one = views.NotificationsPath + "/{id}"
	return []route{
		page(views.NotificationsPath, members, showNotifications),
		page(one, members, showWebhook),
		page(one+"/vorlage", members, downloadHandover),
		form(one+"/probe", members, probeWebhook, showWebhook),
		form(one+"/einschalten", members, switchWebhook(true, "webhookpage.switched_on"), showWebhook),
		form(one+"/ausschalten", members, switchWebhook(false, "webhookpage.switched_off"), showWebhook),
		form(one+"/geheimnis", members, renewWebhookSecret, showWebhook),
		form(one+"/loeschen", members, deleteWebhook, showWebhook),
	}
}

func showNotifications(v *visit) error {
	webhooks, err := v.Webhooks.Of(v.owner().ID)
	if err != nil {
		return err
	}
	cards := make([]views.WebhookCard, len(webhooks))
	for i, w := range webhooks {
		cards[i].Listing = w
		if cards[i].Recent, err = v.Webhooks.History(w.Webhook, views.StripLength); err != nil {
			return err
		}
	}
	p := v.page()
	alerts, err := v.alertSection(p)
	if err != nil {
		return err
	}
	return v.render(views.Notifications(p, cards, alerts))
}

func showWebhook(v *visit) error {
	w, err := v.Webhooks.Get(v.owner().ID, v.id())
	if err != nil {
		return err
	}
	shown := views.StripLength
	if v.ticked("verlauf") {
		shown = webhook.MaxHistory
	}
	history, err := v.Webhooks.History(w.Webhook, shown+1)
	if err != nil {
		return err
	}
	card := views.WebhookCard{Listing: w, Recent: history[:min(len(history), views.StripLength)]}
	return v.render(views.Webhook(v.page(), card, history[:min(len(history), shown)], len(history) > shown))
}

func downloadHandover(v *visit) error {
	w, err := v.Webhooks.Get(v.owner().ID, v.id())
	if err != nil {
		return err
	}
	handover := w.Handover(v.language())
	if handover.Text == "" {
		return fault.ErrNotFound
	}
	v.attach(handover.FileName, handover.ContentType)
	_, _ = io.WriteString(v.w, handover.Text) // it fails only if the browser has gone
	return nil
}

func probeWebhook(v *visit) error {
	made, err := v.Webhooks.Probe(v.r.Context(), v.actor(), v.id())
	if err != nil {
		return err
	}
	return v.doneWith(views.WebhookPath(v.id()), views.Flash{Probe: &made})
}

func switchWebhook(on bool, confirmation string) handler {
	return func(v *visit) error {
		if err := v.Webhooks.Update(v.actor(), v.id(), webhook.Draft{Active: &on}); err != nil {
			return err
		}
		return v.done(views.NotificationsPath, confirmation)
	}
}

func renewWebhookSecret(v *visit) error {
	secret, err := v.Webhooks.NewSecret(v.actor(), v.id())
	if err != nil {
		return err
	}
	return v.showSecret(v.id(), secret, "webhookpage.secret_renewed", "form.saved")
}

// showSecret leads to a webhook's page, with the confirmation that fits whether its receiver needs the secret.
func (v *visit) showSecret(id db.ID, secret signature.Secret, ifNeeded, ifUnneeded string) error {
	w, err := v.Webhooks.Get(v.owner().ID, id)
	if err != nil {
		return err
	}
	flash := secretFlash(ifNeeded, secret)
	if !views.Verifies(w) {
		flash.Message, flash.Unneeded = i18n.M(ifUnneeded), true
	}
	return v.doneWith(views.WebhookPath(id), flash)
}

func secretFlash(key string, secret signature.Secret) views.Flash {
	return views.Flash{Message: i18n.M(key), SecretLabel: i18n.M("webhookpage.secret"), Secret: string(secret)}
}

func deleteWebhook(v *visit) error {
	if err := v.Webhooks.Delete(v.r.Context(), v.actor(), v.id()); err != nil {
		return err
	}
	return v.done(views.NotificationsPath, "form.deleted")
}
