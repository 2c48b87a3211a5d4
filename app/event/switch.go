package event

import (
	"strconv"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/household/notice"
	"zaehlwerk/app/transport/mail"
)

// A webhook is given up at the failure that meets both conditions.
const (
	giveUpAfter    = 24 * time.Hour
	giveUpFailures = 10
)

// failStranded fails a batch of the pending deliveries of a webhook that is off.
const failStranded = `UPDATE deliveries SET state = 'fehlgeschlagen', due_at = NULL WHERE id IN (
	SELECT deliveries.id FROM event_webhooks CROSS JOIN deliveries ON webhook_id = event_webhooks.id
	WHERE event_webhooks.id = ? AND switch != 'aktiv' AND state = 'ausstehend' LIMIT ?)`

var switchActions = map[Switch]audit.Action{
	On:      "ereignis_webhook.eingeschaltet",
	Off:     "ereignis_webhook.ausgeschaltet",
	GivenUp: "ereignis_webhook.abgeschaltet",
}

func switchFor(active bool) Switch {
	if active {
		return On
	}
	return Off
}

// setSwitch takes switching on as a fresh start.
func setSwitch(tx *db.Tx, actor string, w Webhook, to Switch) error {
	if w.Switch == to {
		return nil
	}
	err := tx.Exec(`UPDATE event_webhooks SET switch = ?1, failures = iif(?2, 0, failures),
		last_delivery = iif(?2, NULL, last_delivery) WHERE id = ?3`, string(to), to == On, w.ID)
	if err != nil {
		return err
	}
	return audit.Record(tx, actor, switchActions[to], w.subject())
}

const sameAddress = `id = ? AND origin = ? AND path_id IS ?`

// succeeded ends a run of failures. Like failed, it ignores the result for an address that has been replaced.
func (s *Service) succeeded(tx *db.Tx, to target, delivery string) error {
	n, err := tx.Count(`UPDATE event_webhooks SET last_delivery = ? WHERE `+sameAddress+` AND failures = 0`,
		delivery, to.ID, to.Origin, to.pathID)
	if err != nil || n > 0 {
		return err
	}
	n, err = tx.Count(`UPDATE event_webhooks SET last_delivery = ?, failures = 0 WHERE `+sameAddress,
		delivery, to.ID, to.Origin, to.pathID)
	if n > 0 {
		s.Log.Info("an event webhook works again", "webhook", to.ID.String())
	}
	return err
}

type streak struct {
	origin   string
	failures int
	since    time.Duration
}

// failed counts a failure, and gives the webhook up if that was one too many.
func (s *Service) failed(tx *db.Tx, to target, delivery string, cause i18n.Message) error {
	now := s.clock.read()
	run, counts, err := db.Find(tx, func(r *streak) []any { return []any{&r.origin, &r.failures, &r.since} },
		`UPDATE event_webhooks SET last_delivery = ?, failures = failures + 1,
			failing_since = iif(failures = 0, ?, failing_since),
			first_failure_at = iif(failures = 0, ?, first_failure_at)
		WHERE `+sameAddress+` AND switch = 'aktiv' RETURNING origin, failures, failing_since`,
		delivery, int64(now), tx.Now, to.ID, to.Origin, to.pathID)
	if err != nil || !counts {
		return err
	}
	if err := s.clock.save(tx); err != nil {
		return err
	}
	if run.failures == 1 {
		s.Log.Warn("an event webhook is failing",
			"webhook", to.ID.String(), "origin", run.origin, "cause", cause.In(i18n.English))
	}
	if run.failures < giveUpFailures || now-run.since < giveUpAfter {
		return nil
	}
	return s.giveUp(tx, to.ID, cause)
}

// giveUp leaves the pending deliveries to the next claims, which fail them.
func (s *Service) giveUp(tx *db.Tx, id db.ID, cause i18n.Message) error {
	w, err := load(tx, id)
	if err != nil {
		return err
	}
	if err := setSwitch(tx, audit.System, w, GivenUp); err != nil {
		return err
	}
	s.Log.Warn("an event webhook was switched off after a day of failures",
		"webhook", id.String(), "origin", w.Origin, "cause", cause.In(i18n.English))
	return s.Notices.TellAdmins(tx, 0, notice.Notice{Kind: notice.EventWebhookGivenUp, Letter: mail.Letter{
		Subject: i18n.M("event.mail.subject"),
		Paragraphs: []i18n.Message{
			i18n.M("event.mail.given_up", w.Origin, strconv.Itoa(w.Failures)), cause, i18n.M("event.mail.advice"),
		},
		Path: notice.EventWebhooksPage + "/" + id.String(),
	}})
}
