package web

import (
	"cmp"
	"errors"
	"slices"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/field"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/household/approval"
	"zaehlwerk/app/webhook"
	"zaehlwerk/app/webhook/receiver"
	"zaehlwerk/views"
)

func webhookFormRoutes() []route {
	const create, edit = views.NotificationsPath + "/neu", views.NotificationsPath + "/{id}/bearbeiten"
	return []route{
		page(create, members, showNewWebhook),
		form(create, members, createWebhook, showNewWebhook),
		page(edit, members, showEditWebhook),
		form(edit, members, editWebhook, showEditWebhook),
	}
}

func showNewWebhook(v *visit) error {
	kind, err := receiver.Named(v.value("empfaenger"))
	if err != nil { // none is chosen yet
		return v.render(views.ChooseReceiver(v.page()))
	}
	if kind.Traits().Device { // it has no form
		return v.redirect(views.RemindersPath)
	}
	return v.renderWebhookForm(v.Webhooks.Suggest(kind, v.owner()))
}

func showEditWebhook(v *visit) error {
	w, err := v.Webhooks.Get(v.owner().ID, v.id())
	if err != nil {
		return err
	}
	return v.renderWebhookForm(w.Webhook)
}

func (v *visit) renderWebhookForm(w webhook.Webhook) error {
	targets, err := v.Webhooks.TargetsFor(w.Kind())
	if err != nil {
		return err
	}
	d := views.WebhookFormData{
		Webhook: w, Approved: targets, Path: webhook.SuggestedPath(w.Kind(), v.owner()), HeldLogin: v.holdLogin(),
	}
	if errors.Is(v.refused, webhook.ErrTwin) || v.twinAccepted() {
		d.Twin = v.value("url")
	}
	return v.render(views.WebhookForm(v.page(), d))
}

// twinAccepted reports whether the address is one that the form has warned of.
func (v *visit) twinAccepted() bool {
	return v.ticked(views.TwinField) && v.value(views.TwinField) == v.value("url")
}

func (v *visit) webhookDraft() (webhook.Draft, error) {
	draft := webhook.Draft{
		Name: v.given("name"), URL: v.given("url"), Receiver: v.given("empfaenger"), Seen: v.seen(), From: v.from(),
		Fields: field.FromForm(v.r.PostForm), WarnOfTwin: !v.twinAccepted(), AddPath: true,
	}
	if slices.Contains(v.r.PostForm[field.Asked], "selbstEinschalten") || v.ticked("selbstEinschalten") {
		draft.Revive = new(v.ticked("selbstEinschalten"))
	}
	if typed := v.given("auffrischen"); typed != nil {
		seconds, ok := input.Whole(cmp.Or(input.Trim(*typed), "0")) // empty is never
		if !ok {
			return draft, fault.Field("auffrischen", "api.want_number")
		}
		draft.Refresh = new(int64(seconds))
	}
	login, whole := v.typedLogin()
	if !whole {
		return draft, fault.Field("zugang", "receiverpage.login_expired")
	}
	if login != (receiver.Login{}) || v.ticked("ohneZugang") { // a stored login is never shown, so empty fields keep it
		draft.Fields, draft.KeepPassword = draft.Fields.With("zugang", login), !v.ticked("ohneZugang")
	}
	return draft, nil
}

func createWebhook(v *visit) error {
	draft, err := v.webhookDraft()
	if err != nil {
		return err
	}
	draft.Ask = v.asks(approval.Unasked)
	before, err := v.Targets.Lines()
	if err != nil {
		return err
	}
	id, secret, err := v.Webhooks.Create(v.actor(), draft)
	if err != nil {
		return err
	}
	w, err := v.Webhooks.Get(v.owner().ID, id)
	if err != nil {
		return err
	}
	flash := webhookSecretFlash(w, secret, "webhookpage.created", "webhookpage.created_unverified")
	if w.IsPhone() { // it has no use for a secret
		flash = views.Flash{Message: i18n.M("phonepage.added")}
	}
	flash.Message = withApproval(flash.Message, w, before)
	return v.doneWith(views.WebhookPath(id), flash)
}

func editWebhook(v *visit) error {
	draft, err := v.webhookDraft()
	if err != nil {
		return err
	}
	id := v.id()
	old, err := v.Webhooks.Get(v.owner().ID, id)
	if err != nil {
		return err
	}
	draft.Ask = v.asks(old.Approval)
	before, err := v.Targets.Lines()
	if err != nil {
		return err
	}
	if err := v.Webhooks.Update(v.actor(), id, draft); err != nil {
		return err
	}
	w, err := v.Webhooks.Get(v.owner().ID, id)
	if err != nil {
		return err
	}
	return v.doneWith(views.WebhookPath(id), views.Flash{Message: withApproval(whatChanged(old, w), w, before)})
}

// whatChanged confirms an edit, with what its owner would not expect of a phone.
func whatChanged(old, w webhook.Listing) i18n.Message {
	saved := i18n.M("form.saved")
	if old.Handover(i18n.English).Subscription != w.Handover(i18n.English).Subscription && w.IsPhone() {
		saved = saved.Then(i18n.M("phonepage.subscribe_again"))
	}
	before, _ := receiver.WishesOf(old.Kind())
	if now, _ := receiver.WishesOf(w.Kind()); now.Summary != before.Summary && now.Summary != "" && w.SummaryIsOver {
		saved = saved.Then(i18n.M("reminder.first_tomorrow"))
	}
	return saved
}

// withApproval adds what saving a webhook has done to the approved targets, or has not.
func withApproval(saved i18n.Message, w webhook.Listing, before approval.Lines) i18n.Message {
	switch _, wasApproved := before.Covering(w.Need()); {
	case !w.Approved():
		return saved.Then(w.WhyUnapproved())
	case !wasApproved:
		return saved.Then(i18n.M("webhookpage.now_approved", w.Need().Place))
	}
	return saved
}
