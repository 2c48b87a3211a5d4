package api

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"

	"zaehlwerk/app/event"
	"zaehlwerk/app/household/notice"
	"zaehlwerk/app/source"
	"zaehlwerk/app/webhook"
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
	e.gauge("info", "The running version.")(1, fmt.Sprintf("version=%q", s.Version))
	e.gauge("maintenance", "1 in maintenance mode.")(oneIf(!since.IsZero()))
	e.gauge("storage_failing", "1 while the disk refuses writes, or delivery stands still.")(oneIf(s.DB.Trouble() != nil || !s.Stalled().IsZero()))
	e.gauge("mails_failing", "Mails that wait for another try.")(int64(mails))
	return errors.Join(sinceErr, mailErr)
}

func (s *handlers) attentionMetrics(e *exposition) error {
	report, err := s.Notices.Attention(s.DB, notice.Everyone)
	gauge := gaugeOver(e, slices.Sorted(maps.Keys(report)), func(t notice.Topic) string {
		return fmt.Sprintf("topic=%q", t)
	})
	gauge("attention", "How many things of a topic raise the !.",
		func(t notice.Topic) int64 { return int64(report[t].Count) })
	return err
}

func (s *handlers) webhookMetrics(e *exposition) error {
	webhooks, err := s.Webhooks.All(0, math.MaxInt32)
	gauge := gaugeOver(e, webhooks, func(w webhook.Listing) string { return fmt.Sprintf("webhook=%q,origin=%q", w.ID, w.Origin) })
	gauge("webhook_active", "1 if a counter webhook is on and has its target.", func(w webhook.Listing) int64 { return oneIf(w.Live()) })
	gauge("webhook_failures", "A counter webhook's failed attempts in a row.", func(w webhook.Listing) int64 { return int64(w.Failures) })
	gauge("webhook_troubled", "1 if a counter webhook fails, lost its target, or was switched off by the ladder or an admin.",
		func(w webhook.Listing) int64 { return oneIf(w.Troubled) })
	return err
}

func (s *handlers) eventMetrics(e *exposition) error {
	webhooks, err := s.Events.Figures()
	gauge := gaugeOver(e, webhooks, func(w event.Figures) string { return fmt.Sprintf("webhook=%q,origin=%q", w.ID, w.Origin) })
	gauge("event_webhook_active", "1 if an event webhook is on.", func(w event.Figures) int64 { return oneIf(w.Active) })
	gauge("event_webhook_failures", "An event webhook's failures in a row.", func(w event.Figures) int64 { return int64(w.Failures) })
	gauge("event_webhook_pending", "An event webhook's pending deliveries.", func(w event.Figures) int64 { return int64(w.Pending) })
	return err
}

func (s *handlers) sourceMetrics(e *exposition) error {
	sources, err := s.Sources.Outside()
	gauge := gaugeOver(e, sources, func(s source.Source) string { return fmt.Sprintf("source=%q,kind=%q", s.ID, s.Kind) })
	gauge("source_failing", "1 if a source's last read failed.", func(s source.Source) int64 { return oneIf(!s.FailingSince.IsZero()) })
	gauge("source_last_success_timestamp_seconds", "When a source was last read.", func(s source.Source) int64 { return seconds(s.Read) })
	return err
}

func (s *handlers) backupMetrics(e *exposition) error {
	status, err := s.Backups.Status()
	e.gauge("backup_enabled", "1 if the daily backup is set up.")(oneIf(status.Enabled))
	e.gauge("backup_failing", "1 if the last daily backup failed.")(oneIf(status.Failing))
	e.gauge("backup_last_success_timestamp_seconds", "When the last daily backup was written; 0 for never.")(seconds(status.LastSuccess))
	return err
}

// exposition is a reply in the Prometheus text format.
type exposition struct{ strings.Builder }

// gauge begins a metric, and returns the function that adds its samples.
func (e *exposition) gauge(name, help string) func(value int64, labels ...string) {
	_, _ = fmt.Fprintf(e, "# HELP zaehlwerk_%[1]s %[2]s\n# TYPE zaehlwerk_%[1]s gauge\n", name, help) // a builder takes every write
	return func(value int64, labels ...string) {
		series := name
		if len(labels) > 0 {
			series += "{" + strings.Join(labels, ",") + "}"
		}
		_, _ = fmt.Fprintf(e, "zaehlwerk_%s %d\n", series, value)
	}
}

// gaugeOver returns the function that writes a metric with a sample for each item.
func gaugeOver[T any](e *exposition, items []T, labels func(T) string) func(name, help string, value func(T) int64) {
	return func(name, help string, value func(T) int64) {
		add := e.gauge(name, help)
		for _, item := range items {
			add(value(item), labels(item))
		}
	}
}

func oneIf(condition bool) int64 {
	if condition {
		return 1
	}
	return 0
}

// seconds is a Unix time, or 0 for the zero time.
func seconds(t time.Time) int64 { return max(t.Unix(), 0) }
