package source

import (
	"maps"
	"slices"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/notice"
)

// StaleHeader carries [Service.StaleSince] in Unix seconds. It is absent while the numbers are fresh.
const StaleHeader = "X-DMS-Veraltet"

// StaleSince returns since when an account's numbers may be wrong, or the zero
// time. It only reads, so it may be called within a write.
func (s *Service) StaleSince(q db.Querier, owner db.ID) (time.Time, error) {
	trouble, err := s.Trouble(q, owner)
	return trouble.Since, err
}

// Trouble counts the stale sources in all parts of an account's numbers, or in
// those of [notice.Everyone]. Guessed numbers, and a disk that refuses writes, count as at least one.
func (s *Service) Trouble(q db.Querier, owner db.ID) (trouble notice.Trouble, err error) {
	stale, err := s.staleSources(q, owner)
	if err != nil {
		return trouble, err
	}
	for _, source := range stale {
		trouble = notice.Trouble{Count: len(stale), Since: calendar.Sooner(trouble.Since, source.since)}
	}
	guessed, err := s.GuessedSince(q, owner)
	if err != nil {
		return trouble, err
	}
	if !guessed.IsZero() {
		trouble = notice.Trouble{Count: max(trouble.Count, 1), Since: calendar.Sooner(trouble.Since, guessed)}
	}
	if disk := s.DB.KnownTrouble(); disk != nil {
		trouble = notice.Trouble{Count: max(trouble.Count, 1), Since: calendar.Sooner(trouble.Since, disk.Since)}
	}
	return trouble, nil
}

// GuessedSince returns since when the numbers of an account, or of [notice.Everyone], are stale because they are a
// guess (see [counter.UncertainSince]). Two sources disagree for a moment after each change, hence the grace time.
func (s *Service) GuessedSince(q db.Querier, owner db.ID) (time.Time, error) {
	since, err := counter.UncertainSince(q, owner)
	if err != nil || since.IsZero() || since.Add(s.Grace).After(s.DB.Now()) {
		return time.Time{}, err
	}
	return since.Add(s.Grace), nil
}

// staleSource says whose source is stale, and since when.
type staleSource struct {
	owner db.ID
	since time.Time
}

// staleSources returns the stale ones among the sources that count for an account, or for [notice.Everyone].
func (s *Service) staleSources(q db.Querier, owner db.ID) (map[db.ID]staleSource, error) {
	stale := map[db.ID]staleSource{}
	maps.Copy(stale, s.unstored.Snapshot())
	condition, args := `(failing_since IS NOT NULL OR reported_stale IS NOT NULL)`, []any{}
	if owner != notice.Everyone {
		parts, err := account.Parts(q, owner)
		if err != nil {
			return nil, err
		}
		maps.DeleteFunc(stale, func(_ db.ID, source staleSource) bool { return !slices.Contains(parts, source.owner) })
		condition, args = condition+` AND user_id IN (SELECT value FROM json_each(?))`, []any{db.JSON(&parts)}
	}
	sources, err := s.list(q, condition, args...)
	if err != nil {
		return nil, err
	}
	for _, source := range sources {
		since, err := s.staleSince(q, source)
		if err != nil {
			return nil, err
		}
		if !since.IsZero() {
			stale[source.ID] = staleSource{source.UserID, since}
		}
	}
	return stale, nil
}

func (s *Service) staleSince(q db.Querier, source Source) (time.Time, error) {
	since := source.reportedStale
	if read, ok := s.unstored.Load(source.ID); ok {
		since = calendar.Sooner(since, read.since)
	}
	if source.FailingSince.IsZero() {
		return since, nil
	}
	graceEnds, err := s.afterAwake(q, source, source.FailingSince, s.Grace)
	if err != nil || graceEnds.After(s.DB.Now()) {
		return since, err
	}
	return calendar.Sooner(since, graceEnds), nil
}

// afterAwake returns the instant at which a source has been awake for a duration since start.
func (s *Service) afterAwake(q db.Querier, source Source, start time.Time, left time.Duration) (time.Time, error) {
	sleep := source.Sleep()
	if sleep.IsZero() {
		return start.Add(left), nil
	}
	zone, err := s.Accounts.ZoneOf(q, source.UserID)
	if err != nil {
		return time.Time{}, err
	}
	for left > 0 {
		awake := sleep.End(start, zone)
		start = awake.Add(left)
		left -= sleep.Outside(awake, start, zone)
	}
	return start, nil
}

// noteStoring keeps a source stale from a write that failed until one works.
// The first of those is logged.
func (s *Service) noteStoring(source Source, err error) {
	switch {
	case err == nil:
		s.unstored.Delete(source.ID)
	case source.ID != 0 && (db.IsStorageError(err) || fault.Is(err, fault.Internal)):
		_, known := s.unstored.LoadOrStore(source.ID, staleSource{source.UserID, s.DB.Now()})
		if !known {
			s.Log.Error("storing a source's numbers failed", "source", source.ID.String(), "error", err)
		}
	}
}

// StaleParts says whose sources make an account's numbers stale, and since when: its own, a group's or a member's.
func (s *Service) StaleParts(q db.Querier, owner db.ID) (map[db.ID]time.Time, error) {
	stale, err := s.staleSources(q, owner)
	byPart := map[db.ID]time.Time{}
	for _, source := range stale {
		byPart[source.owner] = calendar.Sooner(byPart[source.owner], source.since)
	}
	return byPart, err
}
