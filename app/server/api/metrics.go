package api

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"net/http"
	"slices"
	"time"

	"zaehlwerk/app/household/notice"
)

func (s *handlers) metricsRoutes() []route {
	return []route{
		op("GET /metrics", monitor, http.StatusOK,
			"Figures on delivery, sources and backups, as Prometheus text", s.metrics).evenInMaintenance(),
	}
}

// metrics labels by id, kind and origin alone: names, paths, queries and numbers are the users' own.
func (s *handlers) metrics(*call, none) (text, error) {
	var e exposition
	err := errors.Join(
		s.instanceMetrics(&e), s.attentionMetrics(&e), s.householdMetrics(&e),
		s.webhookMetrics(&e), s.eventMetrics(&e), s.sourceMetrics(&e), s.backupMetrics(&e),
	)
	return text{"text/plain; version=0.0.4; charset=utf-8", e.String()}, err
}

func (s *handlers) instanceMetrics(e *exposition) error {
	since, sinceErr := s.Maintenance.Since()
	mails, mailErr := s.Outbox.Failing(s.DB)
	stuck := s.DB.Trouble() != nil || !s.stalled().IsZero()
	e.gauge("info", "The running version.").add(1, fmt.Sprintf("version=%q", s.Version))
	e.gauge("maintenance", "1 in maintenance mode.").add(oneIf(!since.IsZero()))
	e.gauge("storage_failing", "1 while the disk refuses writes, or delivery stands still.").add(oneIf(stuck))
	e.gauge("mails_failing", "Mails that wait for another try.").add(int64(mails))
	return errors.Join(sinceErr, mailErr)
}

func (s *handlers) attentionMetrics(e *exposition) error {
	attention := e.gauge("attention", "How many things of a topic raise the !.")
	report, err := s.Notices.Attention(s.DB, notice.Everyone)
	for _, topic := range slices.Sorted(maps.Keys(report)) {
		attention.add(int64(report[topic].Count), fmt.Sprintf("topic=%q", topic))
	}
	return err
}

func (s *handlers) householdMetrics(e *exposition) error {
	members := e.gauge("group_members", "A group's members.")
	groups, err := s.Accounts.Groups()
	for _, group := range groups {
		members.add(int64(len(group.Members)), fmt.Sprintf("group=%q", group.ID))
	}
	return err
}

func (s *handlers) webhookMetrics(e *exposition) error {
	active := e.gauge("webhook_active", "1 if a counter webhook is on and has its target.")
	failures := e.gauge("webhook_failures", "A counter webhook's failed attempts in a row.")
	troubled := e.gauge("webhook_troubled",
		"1 if a counter webhook fails, lost its target, or was switched off by the ladder or an admin.")
	webhooks, err := s.Webhooks.All(0, math.MaxInt32)
	for _, w := range webhooks {
		labels := fmt.Sprintf("webhook=%q,origin=%q", w.ID, w.Origin)
		active.add(oneIf(w.Live()), labels)
		failures.add(int64(w.Failures), labels)
		troubled.add(oneIf(w.Troubled), labels)
	}
	return err
}

func (s *handlers) eventMetrics(e *exposition) error {
	active := e.gauge("event_webhook_active", "1 if an event webhook is on.")
	failures := e.gauge("event_webhook_failures", "An event webhook's failures in a row.")
	pending := e.gauge("event_webhook_pending", "An event webhook's pending deliveries.")
	webhooks, err := s.Events.Figures()
	for _, w := range webhooks {
		labels := fmt.Sprintf("webhook=%q,origin=%q", w.ID, w.Origin)
		active.add(oneIf(w.Active), labels)
		failures.add(int64(w.Failures), labels)
		pending.add(int64(w.Pending), labels)
	}
	return err
}

func (s *handlers) sourceMetrics(e *exposition) error {
	failing := e.gauge("source_failing", "1 if a source's last read failed.")
	lastRead := e.gauge("source_last_success_timestamp_seconds", "When a source was last read.")
	sources, err := s.Sources.Outside()
	for _, source := range sources {
		labels := fmt.Sprintf("source=%q,kind=%q", source.ID, source.Kind)
		failing.add(oneIf(!source.FailingSince.IsZero()), labels)
		lastRead.add(seconds(source.Read), labels)
	}
	return err
}

func (s *handlers) backupMetrics(e *exposition) error {
	status, err := s.Backups.Status()
	e.gauge("backup_enabled", "1 if the daily backup is set up.").add(oneIf(status.Enabled))
	e.gauge("backup_failing", "1 if the last daily backup failed.").add(oneIf(status.Failing))
	e.gauge("backup_last_success_timestamp_seconds", "When the last daily backup was written; 0 for never.").
		add(seconds(status.LastSuccess))
	return err
}

func oneIf(condition bool) int64 {
	if condition {
		return 1
	}
	return 0
}

// seconds is a Unix time, or 0 for the zero time.
func seconds(t time.Time) int64 { return max(t.Unix(), 0) }
