package views

import (
	"time"

	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/transport/attempt"
	"zaehlwerk/app/webhook"
)

// verdict is how a webhook is doing. Badge and sentence come from one place, so that they cannot disagree.
type verdict struct {
	tone            Tone
	badge, sentence string
	// at follows the sentence, unless it is zero.
	at time.Time
	// cause is what goes wrong, and failed the attempt that showed it.
	cause  i18n.Message
	failed *attempt.Attempt
}

func (p *Page) says(tone Tone, badge, sentence string) verdict {
	return verdict{tone: tone, badge: p.T("webhookpage.state." + badge), sentence: sentence}
}

func (v verdict) since(t time.Time) verdict {
	v.at = t
	return v
}

func (v verdict) because(made *attempt.Attempt) verdict {
	if made != nil && !made.OK() {
		v.cause, v.failed = made.Cause, made
	}
	return v
}

func (p *Page) verdictOn(w webhook.Listing) verdict {
	switch condition := w.Condition(); {
	case condition == webhook.IsLocked:
		return p.says(Bad, "gesperrt", p.T("webhook.locked"))
	case condition == webhook.IsNotApproved:
		return verdict{tone: Plain, badge: p.Say(w.Approval.Badge()), sentence: p.Say(w.WhyUnapproved())}
	case condition == webhook.IsOrphaned:
		return p.says(Bad, "orphaned", p.T("webhookpage.is_orphaned"))
	case w.PausedUntil != "":
		return p.says(Plain, "paused", p.T("webhookpage.is_paused", p.Date(w.PausedUntil)))
	case condition == webhook.IsOff:
		return p.says(Plain, "aus", p.T("webhookpage.is_off"))
	case condition == webhook.IsRevoked:
		return p.says(Bad, "ziel_fehlt", p.Say(w.WhyUnapproved()))
	case w.PathLost:
		return p.says(Bad, "failing", p.T("address.lost"))
	case w.Lost:
		return p.says(Bad, "failing", p.T("vault.lost"))
	case w.Reviving():
		return p.says(Bad, "abgeschaltet", p.Count("webhookpage.reviving", w.Failures)).because(w.Newest())
	case condition == webhook.IsGivenUp:
		return p.says(Bad, "abgeschaltet", p.Count("webhookpage.given_up", w.Failures)).because(w.Newest())
	}
	return p.verdictOnLive(w)
}

func (p *Page) verdictOnLive(w webhook.Listing) verdict {
	latest := w.Newest()
	probed := latest != nil && latest == w.Probe
	switch {
	case probed && latest.OK() && !latest.Unconfirmed && w.Failures > 0:
		return p.says(Good, "reachable", p.T("webhookpage.probe_arrived")).since(latest.At)
	case w.Failures > 0 && w.Due.IsZero() && w.Flight == webhook.Idle && w.HeldUntil.IsZero():
		return p.says(Warning, "failing", p.T("phonepage.failed_and_silent")).because(latest)
	case w.SettingUp(p.Now) && w.Failures > 0:
		return p.says(Plain, "setting_up", p.T("webhookpage.setting_up")).because(latest)
	case w.Failures > 0:
		return p.says(Warning, "failing", p.Count("webhookpage.failing", w.Failures)).because(latest)
	case !w.LapseSince.IsZero():
		lapsed := p.says(Warning, "failing", p.T("webhookpage.lapsed")).since(w.LapseSince)
		lapsed.cause = w.Lapse
		return lapsed
	case w.ProbeFailed():
		return p.says(Warning, "failing", p.T("webhookpage.probe_failed")).because(latest)
	case !w.HeldUntil.IsZero():
		return p.says(Good, "aktiv", p.T("phonepage.held")).since(w.HeldUntil)
	case probed && w.Knowledge != webhook.Unknown && w.Last != nil && !w.Last.OK(): // a phone that had no retry
		return p.says(Good, "aktiv", p.T("webhookpage.delivered")).since(latest.At)
	case w.Unconfirmed() && w.Accepted:
		return p.says(Plain, "unconfirmed", p.T("mqtt.accepted"))
	case w.Unconfirmed():
		return p.says(Warning, "unconfirmed", p.T("mqtt.unconfirmed"))
	case w.Last == nil || !w.Last.OK():
		return p.says(Good, "aktiv", p.T("webhookpage.first"))
	case w.Refreshed.After(w.Last.At):
		return p.says(Good, "aktiv", p.T("webhookpage.refreshed")).since(w.Refreshed)
	}
	return p.says(Good, "aktiv", p.T("webhookpage.delivered")).since(w.Last.At)
}

// causeTone is calm while failures are expected.
func (v verdict) causeTone() Tone {
	if v.tone == Plain {
		return Plain
	}
	return Bad
}
