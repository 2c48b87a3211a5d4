package webhook

import (
	"strconv"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/household/notice"
	"zaehlwerk/app/transport/mail"
)

const actionGivenUp audit.Action = "webhook.abgeschaltet"

// report tells of a webhook that began to fail, recovered or was given up.
func (s *Service) report(tx *db.Tx, id db.ID, before Switch, cause i18n.Message) error {
	w, err := s.load(tx, id)
	if err != nil {
		return err
	}
	log := s.Log.With("webhook", w.ID.String(), "origin", w.Origin)
	switch {
	case before == GivenUp:
		log.Info("a webhook works again and has switched itself on")
		return w.record(tx, audit.System, switchActions[On])
	case w.Failures == 0:
		log.Info("a webhook works again")
		return nil
	case w.Switch != GivenUp:
		log.Warn("a webhook is failing", "cause", cause.In(i18n.English))
		return nil
	}
	log.Warn("a webhook was switched off after its last attempt", "cause", cause.In(i18n.English))
	if err := w.record(tx, audit.System, actionGivenUp); err != nil {
		return err
	}
	if w.IsDevice() {
		return s.tellUnreachable(tx, w)
	}
	user, err := account.Get(tx, w.UserID)
	if err != nil {
		return err
	}
	what := i18n.M("webhook.mail.given_up", w.Name, user.Name, w.Origin, strconv.Itoa(w.Failures))
	telling := func(advice, path string) notice.Notice {
		return notice.Notice{Kind: notice.WebhookGivenUp, Letter: mail.Letter{
			Subject: i18n.M("webhook.mail.subject"), Path: path,
			Paragraphs: []i18n.Message{what, cause, i18n.M(advice)},
		}}
	}
	advice := "webhook.mail.to_owner"
	if w.Revive {
		advice = "webhook.mail.revives"
	}
	if err := s.Notices.Tell(tx, user.ID, telling(advice, user.Home()+notice.WebhooksPage)); err != nil {
		return err
	}
	return s.Notices.TellAdmins(tx, user.ID, telling("webhook.mail.to_admins", notice.AllWebhooksPage))
}
