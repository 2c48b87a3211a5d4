package source

import (
	"context"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/approval"
)

var errUnapproved = fault.New(fault.Forbidden, "source.unapproved")

// newJob readies a read of the source under an approval.
func (s *Service) newJob(source Source, approved approval.Line) (Job, error) {
	j := Job{Client: s.Client, Approved: approved.Place, Now: s.DB.Now(), Memo: source.memo, Instance: s.Instance}
	zone, err := s.Accounts.ZoneOf(s.DB, source.UserID)
	if err != nil {
		return Job{}, err
	}
	if calendar.Plausible(j.Now) {
		j.Today = calendar.DayOf(j.Now, zone)
	}
	_, j.OwnParts, err = partsOf(s.DB, source.UserID)
	if err != nil {
		return Job{}, err
	}
	j.Endings, err = counter.FolderEndings(s.DB)
	if err != nil {
		return Job{}, err
	}
	j.Numbers, err = counter.NumbersOf(s.DB, source.UserID, source.ID.String())
	return j, err
}

// storedJob readies a read of a saved source under today's approvals. It puts the token into the settings.
func (s *Service) storedJob(source Source) (Job, error) {
	line, err := s.approvalOf(source)
	if err != nil {
		return Job{}, err
	}
	if err := s.unseal(source); err != nil {
		return Job{}, err
	}
	j, err := s.newJob(source, line)
	j.Memory = s.pollerOf(source).remembered().memory
	return j, err
}

func (s *Service) approvalOf(source Source) (approval.Line, error) {
	lines, err := s.Approvals.For(s.DB, source.UserID)
	if err != nil {
		return approval.Line{}, err
	}
	line, ok := lines.Covering(source.Need())
	if !ok {
		return line, errUnapproved
	}
	return line, nil
}

func (s *Service) readStored(ctx context.Context, source Source, scope Scope, changed []int64) (Reading, error) {
	j, err := s.storedJob(source)
	if err != nil {
		return Reading{}, err
	}
	if source.Cause.IsZero() {
		j.Scope, j.Changed = scope, changed
	}
	return bounded(ctx, s.limitsOf(source, pollSlot(source)), func(ctx context.Context) (Reading, error) {
		return source.Settings.(Reader).Read(ctx, j)
	})
}
