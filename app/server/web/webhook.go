package web

import (
	"io"
	"strconv"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/transport/signature"
	"zaehlwerk/app/webhook"
	"zaehlwerk/views"
)

func webhookRoutes() []route {
	const one = views.NotificationsPath + "/{id}"
	return []route{
		page(views.NotificationsPath, members, showNotifications),
		form(views.HolidayPath, members, startHoliday, showNotifications),
		form(views.HolidayPath+"/beenden", members, endHoliday, showNotifications),
		page(one, members, showWebhook),
		page(one+"/vorlage", members, downloadHandover),
		form(one+"/probe", members, probeWebhook, showWebhook),
		form(one+"/einschalten", members, switchWebhook(true), showWebhook),
		form(one+"/ausschalten", members, switchWebhook(false), showWebhook),
		form(one+"/unbestaetigt", members, acceptUnconfirmed, showWebhook),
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
		cards[i].Recent, err = v.Webhooks.History(w.Webhook, views.StripLength)
		if err != nil {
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
	history, hasMore := history[:min(len(history), shown)], len(history) > shown
	p := v.page()
	if w.IsPhone() {
		return v.render(views.Phone(p, w, history, hasMore))
	}
	if v.refusal.Problem != "" {
		p.Flash = v.keptSecret(w)
	}
	return v.render(views.Webhook(p, card, history, hasMore))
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
	w, err := v.Webhooks.Get(v.owner().ID, v.id())
	if err != nil {
		return err
	}
	switch { // the server's reply says nothing of the phone, where the probe is to be looked for
	case w.IsDevice() && made.OK():
		return v.done(views.RemindersPath, "phonepage.probed_device")
	case w.IsPhone() && made.OK():
		return v.done(views.WebhookPath(w.ID), "phonepage.probed")
	}
	flash := v.keptSecret(w)
	flash.Probe = &made
	return v.doneWith(views.WebhookPath(w.ID), flash)
}

// keptSecret shows a secret again that was on the page when its probe was sent: the receiver may still need it.
func (v *visit) keptSecret(w webhook.Listing) views.Flash {
	secret := signature.Secret(v.r.PostForm.Get(views.ShownSecretField))
	if secret == "" {
		return views.Flash{}
	}
	flash := webhookSecretFlash(w, secret, "", "")
	flash.Renewed = true // whoever probes has a flow by now, and must not import a second
	return flash
}

func switchWebhook(on bool) handler {
	return func(v *visit) error {
		if err := v.Webhooks.Update(v.actor(), v.id(), webhook.Draft{Active: &on}); err != nil {
			return err
		}
		w, err := v.Webhooks.Get(v.owner().ID, v.id())
		if err != nil {
			return err
		}
		return v.done(listOf(w), switchedKey(w, on))
	}
}

// switchedKey names the sentence that says what a switch has done. It promises numbers only if they will come.
func switchedKey(w webhook.Listing, on bool) string {
	switch {
	case !on:
		return "webhookpage.switched_off"
	case w.Switch == webhook.Locked:
		return "webhook.locked"
	case w.Switch == webhook.Off:
		return "webhookpage.unlocked_off"
	case !w.Approved():
		return "webhookpage.switched_on_unapproved"
	case w.Lost:
		return "webhookpage.switched_on_lost"
	}
	return "webhookpage.switched_on"
}

func renewWebhookSecret(v *visit) error {
	secret, err := v.Webhooks.NewSecret(v.actor(), v.id())
	if err != nil {
		return err
	}
	w, err := v.Webhooks.Get(v.owner().ID, v.id())
	if err != nil {
		return err
	}
	flash := webhookSecretFlash(w, secret, "webhookpage.secret_renewed", "form.saved")
	flash.Renewed = true
	return v.doneWith(views.WebhookPath(w.ID), flash)
}

// webhookSecretFlash shows a secret, with the confirmation that fits whether its receiver needs it.
func webhookSecretFlash(w webhook.Listing, secret signature.Secret, ifNeeded, ifUnneeded string) views.Flash {
	flash := secretFlash(ifNeeded, secret)
	if !views.Verifies(w) {
		flash.Message, flash.Unneeded = i18n.M(ifUnneeded), true
	}
	return flash
}

func secretFlash(key string, secret signature.Secret) views.Flash {
	return views.Flash{Message: i18n.M(key), SecretLabel: i18n.M("webhookpage.secret"), Secret: string(secret)}
}

func deleteWebhook(v *visit) error {
	w, err := v.Webhooks.Get(v.owner().ID, v.id())
	if err != nil {
		return err
	}
	if err := v.Webhooks.Delete(v.actor(), v.id()); err != nil {
		return err
	}
	return v.done(listOf(w), "form.deleted")
}

func acceptUnconfirmed(v *visit) error {
	if err := v.Webhooks.AcceptUnconfirmed(v.actor(), v.id()); err != nil {
		return err
	}
	return v.done(views.WebhookPath(v.id()), "form.saved")
}

func startHoliday(v *visit) error {
	until, err := v.neededDay("pauseBis")
	if err != nil {
		return err
	}
	count, err := v.Webhooks.PauseAll(v.actor(), until)
	if err != nil {
		return err
	}
	return v.done(views.NotificationsPath, "webhookpage.holiday_started", strconv.Itoa(count))
}

func endHoliday(v *visit) error {
	if _, err := v.Webhooks.PauseAll(v.actor(), ""); err != nil {
		return err
	}
	return v.done(views.NotificationsPath, "webhookpage.holiday_ended")
}
