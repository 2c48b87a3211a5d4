package source

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/notice"
	"zaehlwerk/app/transport/mail"
)

// The owner of a failing source is told after mailAfter: frozen numbers look just like good news.
const mailAfter = time.Hour

var errEdited = errors.New("the source was edited during the read")

// record stores the result of a read, unless the source was changed or deleted meanwhile. stored is called
// once a good read is on disk, and before anyone hears of it, so that a phone finds the titles of what is new.
func (s *Service) record(read Source, found Reading, failure error, stored func()) error {
	if len(found.Items) > 0 {
		// Writes that arrive together share a commit. After a poke, any other write
		// would have to wait until the items of all sources on that server are compared.
		release, err := s.slots.take(context.Background(), slotKey{"record items", 1})
		if err != nil {
			return err
		}
		defer release()
	}
	err := s.DB.Write(func(tx *db.Tx) error {
		source, err := s.load(tx, read.ID)
		switch {
		case err != nil:
			return err
		case source.revision != read.revision:
			return errEdited
		case failure != nil:
			return s.fail(tx, source, fault.Of(failure).Message)
		}
		tx.AfterCommit(stored)
		return s.accept(tx, source, found)
	})
	if !errors.Is(err, errEdited) {
		s.noteStoring(read, err)
	}
	return err
}

// accept takes a good reading. One that finds nothing new writes nothing to disk.
func (s *Service) accept(tx *db.Tx, source Source, found Reading) error {
	found.UserID, found.Source, found.Since = source.UserID, source.ID.String(), source.Read
	before, err := counter.NumbersOf(tx, found.UserID, found.Source)
	if err != nil {
		return err
	}
	if found.Stale.After(tx.Now) { // the other server's clock is ahead
		found.Stale = calendar.Sooner(source.reportedStale, tx.Now)
	}
	// The source's state comes first, so that whoever hears of the numbers finds them fresh.
	isSame := source.Cause.IsZero() && found.Memo == source.memo &&
		found.Stale.Equal(source.reportedStale) && slices.Equal(found.Parts, source.reportedParts)
	if !isSame {
		err := tx.Exec(`UPDATE sources SET memo = ?, reported_stale = ?, reported_parts = ?, `+notFailing+`
			WHERE id = ?`, found.Memo, found.Stale, db.JSON(&found.Parts), source.ID)
		if err != nil {
			return err
		}
	}
	if err := s.Counters.Set(tx, found.Report); err != nil {
		return err
	}
	after, err := counter.NumbersOf(tx, found.UserID, found.Source)
	if err != nil {
		return err
	}
	tx.AfterCommit(func() {
		s.lastRead.Store(source.ID, tx.Now)
		s.unstored.Delete(source.ID)
	})
	// A read that follows a deed stores its time in any case. After a crash, the deed would
	// otherwise look newer than the last read, and the next change to its item would be no news.
	if isSame && after == before && !found.Fresh && !found.followsDeed {
		return nil
	}
	return tx.Exec(`UPDATE sources SET read_at = ? WHERE id = ?`, tx.Now, source.ID)
}

// fail notes why a read failed. The numbers stay.
func (s *Service) fail(tx *db.Tx, source Source, cause i18n.Message) error {
	since := source.FailingSince
	clockWasSet := !calendar.Plausible(since) && calendar.Plausible(tx.Now)
	if since.IsZero() || since.After(tx.Now) || clockWasSet {
		since = tx.Now
		tx.AfterCommit(func() {
			s.Log.Warn("a source is failing", "source", source.ID.String(), "place", source.Place, "cause", cause.Key)
		})
	}
	mailDue, err := s.afterAwake(tx, source, since, mailAfter)
	if err != nil {
		return err
	}
	tell := !source.ownerTold && !tx.Now.Before(mailDue)
	if !tell && since.Equal(source.FailingSince) && reflect.DeepEqual(cause, source.Cause) {
		return nil
	}
	err = tx.Exec(`UPDATE sources SET cause = ?, failing_since = ?, read_at = ?, owner_told = owner_told OR ?
		WHERE id = ?`, db.JSON(&cause), since, source.Read, tell, source.ID)
	if err != nil || !tell {
		return err
	}
	return s.tellOfFailure(tx, source)
}

func (s *Service) tellOfFailure(tx *db.Tx, source Source) error {
	owner, err := account.Get(tx, source.UserID)
	if err != nil {
		return err
	}
	text := i18n.M("source.mail.failing", source.Name, source.Place)
	if source.Kind == Pushed {
		text = i18n.M("source.mail.silent", source.Name)
	}
	return s.Notices.Tell(tx, source.UserID, notice.Notice{Kind: notice.SourceFailing, Letter: mail.Letter{
		Subject: i18n.M("source.mail.subject"), Path: owner.Home() + notice.SourcesPage,
		Paragraphs: []i18n.Message{text},
	}})
}

// saveReadTimes writes the times that have waited in memory, so that a restart
// does not make numbers look older than they are.
func (s *Service) saveReadTimes() error {
	defer s.lastRead.Clear()
	return s.DB.Write(func(tx *db.Tx) error {
		for id, read := range s.lastRead.Snapshot() {
			err := tx.Exec(`UPDATE sources SET read_at = ?1 WHERE id = ?2 AND read_at IS NOT ?1`, read, id)
			if err != nil {
				return err
			}
		}
		return nil
	})
}
