package source

import (
	"reflect"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/notice"
	"zaehlwerk/app/transport/mail"
)

// record stores the result of a read, unless the source was changed or deleted meanwhile.
func (s *Service) record(read Source, found reading, failure error, waited bool) error {
	return s.DB.Write(func(tx *db.Tx) error {
		source, err := load(tx, read.ID)
		if err != nil || source.revision != read.revision {
			return err
		}
		if failure != nil {
			return s.fail(tx, source, fault.Of(failure).Message)
		}
		old, err := counter.ShareOf(tx, source.UserID, source.ID.String())
		if err != nil {
			return err
		}
		return s.accept(tx, source, old, found, waited)
	})
}

// accept takes a good reading. One that finds nothing new writes nothing to disk.
func (s *Service) accept(tx *db.Tx, source Source, old counter.Numbers, found reading, waited bool) error {
	if found.numbers == old && found.memo == source.memo && source.Cause.IsZero() {
		tx.AfterCommit(func() { s.lastRead.Store(source.ID, tx.Now) })
		return nil
	}
	return s.write(tx, source, found, waited)
}

func (s *Service) write(tx *db.Tx, source Source, found reading, waited bool) error {
	if err := tx.Exec(`UPDATE sources SET memo = ?, read_at = ?, cause = NULL, failing_since = NULL, owner_told = false WHERE id = ?`,
		found.memo, tx.Now, source.ID); err != nil {
		return err
	}
	tx.AfterCommit(func() { s.lastRead.Delete(source.ID) })
	share := source.share(found.numbers)
	share.Waited = waited
	return s.Counters.Set(tx, share)
}

// fail notes why a read failed. The numbers stay.
func (s *Service) fail(tx *db.Tx, source Source, cause i18n.Message) error {
	since := source.FailingSince
	if since.IsZero() || since.After(tx.Now) || !calendar.Plausible(since) && calendar.Plausible(tx.Now) {
		since = tx.Now
		s.Log.Warn("a source is failing", "source", source.ID.String(), "place", source.Place, "cause", cause.Key)
	}
	tell := !source.ownerTold && tx.Now.Sub(since) >= mailAfter
	if !tell && since.Equal(source.FailingSince) && reflect.DeepEqual(cause, source.Cause) {
		return nil
	}
	if read, ok := s.lastRead.Load(source.ID); ok {
		source.Read = read.(time.Time)
	}
	if err := tx.Exec(`UPDATE sources SET cause = ?, failing_since = ?, read_at = ?, owner_told = owner_told OR ? WHERE id = ?`,
		db.JSON(&cause), since, source.Read, tell, source.ID); err != nil || !tell {
		return err
	}
	return s.Notices.Tell(tx, source.UserID, notice.Notice{Kind: notice.SourceFailing, Letter: mail.Letter{
		Subject: i18n.M("source.mail.subject"), Path: "/profil/quellen",
		Paragraphs: []i18n.Message{i18n.M("source.mail.failing", source.Name, source.Place)},
	}})
}

// saveReadTimes writes the times that have waited in memory, so that a restart
// does not make numbers look older than they are.
func (s *Service) saveReadTimes() error {
	defer s.lastRead.Clear()
	return s.DB.Write(func(tx *db.Tx) error {
		for id, read := range s.lastRead.Range {
			if err := tx.Exec(`UPDATE sources SET read_at = ? WHERE id = ?`, read, id); err != nil {
				return err
			}
		}
		return nil
	})
}
