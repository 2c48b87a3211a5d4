package source

import (
	"cmp"
	"context"
	"crypto/rand"
	"path"
	"slices"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/approval"
)

// trial is a source as a draft would make it, and what reading it gave.
type trial struct {
	source Source
	token  string
	found  reading
}

// Preview returns the numbers that saving a draft would give. id is the source
// that the draft changes, or zero. Nothing is stored.
func (s *Service) Preview(ctx context.Context, actor account.Actor, id db.ID, draft Draft) (counter.Numbers, error) {
	t, err := s.try(ctx, actor, id, draft)
	return t.found.numbers, err
}

func (s *Service) try(ctx context.Context, actor account.Actor, id db.ID, draft Draft) (trial, error) {
	source, j, err := s.prepare(actor, id, draft)
	if err != nil {
		return trial{}, err
	}
	k := kinds[source.Kind]
	return bounded(ctx, nil, func(ctx context.Context) (_ trial, err error) {
		if k.settle != nil {
			if j.Settings, err = k.settle(ctx, j, draft); err != nil {
				return trial{}, err
			}
		}
		// The job has no memo, so saving accepts a share that is gone for good.
		t := trial{source: source, token: j.token}
		t.source.Settings = j.Settings
		t.found, err = k.read(ctx, j)
		return t, err
	})
}

// prepare checks all of a draft that can be checked without touching its place.
func (s *Service) prepare(actor account.Actor, id db.ID, draft Draft) (Source, job, error) {
	stored, err := s.subjectOf(actor, id, draft)
	if err != nil {
		return Source{}, job{}, err
	}
	source, k := stored, kinds[stored.Kind]
	if source.Settings, source.Place, err = k.locate(draft, stored.Settings); err != nil {
		return Source{}, job{}, err
	}
	name := cmp.Or(input.Trim(input.Or(draft.Name, stored.Name)), defaultName(source.Place))
	if source.Name, err = input.Required("name", name, input.MaxName); err != nil {
		return Source{}, job{}, err
	}
	line, err := s.Approvals.Permit(s.DB, actor, source.placeField(), approval.Line{Place: source.Place})
	if err != nil {
		return Source{}, job{}, err
	}
	var token string
	if slices.Contains(k.fields, "token") {
		if token, err = s.tokenFor(stored, source.Place, draft); err != nil {
			return Source{}, job{}, err
		}
	}
	j, err := s.newJob(source, line, token)
	return source, j, err
}

// subjectOf returns the source that a draft is for: a stored one, or for id zero a blank one.
func (s *Service) subjectOf(actor account.Actor, id db.ID, draft Draft) (source Source, err error) {
	if id == 0 {
		source = Source{UserID: actor.Owner.ID, pokeToken: rand.Text()}
		if source.Kind, err = kindNamed(input.Or(draft.Kind, "")); err == nil {
			err = checkRoom(s.DB, actor.Owner.ID)
		}
	} else {
		source, err = s.Get(actor.Owner.ID, id)
	}
	switch {
	case err != nil:
		return Source{}, err
	case source.Kind == Pushed:
		return Source{}, fault.New(fault.Conflict, "source.pushed_fixed")
	case input.Fold(input.Or(draft.Kind, source.Kind)) != source.Kind:
		return Source{}, fault.Field("art", "source.kind_fixed")
	}
	return source, draft.checkFieldsOf(source.Kind)
}

func (s Source) placeField() string { return kinds[s.Kind].fields[0] }

func defaultName(place string) string {
	name := []rune(path.Base(place))
	return string(name[:min(len(name), input.MaxName)])
}
