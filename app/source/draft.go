package source

import (
	"context"
	"crypto/rand"
	"errors"
	"path"
	"slices"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/field"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/base/version"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/approval"
)

// Draft is a source as it was typed or sent. A nil field was left out.
type Draft struct {
	Kind      *string `json:"art,omitempty" jsonschema:"ordner, dms or paperless; it cannot be changed"`
	Name      *string `json:"name,omitempty" jsonschema:"at most 80 characters"`
	Confirmed bool    `json:"bestaetigt,omitempty" jsonschema:"accept what is found now, such as a folder on another disk"`
	// Seen is the version that a form showed, if the draft comes from one.
	Seen version.Mark `json:"-"`
	// Fields are the kind's own.
	Fields field.Values `json:"-"`
	// Ticket stands for a token that was typed in an earlier step. See [Service.Hold].
	Ticket string `json:"-"`
}

// Version changes with anything that the source's form shows.
func (s Source) Version() version.Mark { return version.Of(s.Name, field.ToForm(s.Settings)) }

// edit is a draft laid over a stored source, or over a blank one.
type edit struct {
	Draft
	actor          account.Actor
	before, source Source
	// changed names the fields of the kind that differ, a newly entered token among them.
	changed []string
}

// newEdit checks all of a draft that can be checked without approval.
func (s *Service) newEdit(actor account.Actor, id db.ID, draft Draft) (edit, error) {
	before, err := s.subjectOf(actor, id, draft)
	if err != nil {
		return edit{}, err
	}
	e := edit{Draft: draft, actor: actor, before: before, source: before}
	e.source.Settings = field.Copy(before.Settings)
	if err := draft.Fields.Fill(e.source.Settings, before.Kind, s.Fields()); err != nil {
		return edit{}, err
	}
	e.source.Place, err = e.source.Settings.Locate()
	if err != nil {
		return edit{}, err
	}
	if e.moves() {
		e.source.memo = ""
	}
	if err := s.takeEnteredToken(e); err != nil {
		return edit{}, err
	}
	e.changed = field.Changed(before.Settings, e.source.Settings)
	e.source.Name, err = e.name()
	return e, err
}

// subjectOf returns the source that a draft is for: a stored one, or for id zero a blank one.
func (s *Service) subjectOf(actor account.Actor, id db.ID, draft Draft) (Source, error) {
	if id != 0 {
		source, err := s.loadOwn(s.DB, actor.Owner.ID, id)
		if err == nil && input.Fold(input.Or(draft.Kind, source.Kind)) != source.Kind {
			return Source{}, fault.Field("art", "source.kind_fixed")
		}
		return source, err
	}
	source, err := s.Blank(input.Or(draft.Kind, ""))
	if err != nil {
		return Source{}, err
	}
	source.UserID, source.pokeToken = actor.Owner.ID, rand.Text()
	return source, checkRoom(s.DB, actor.Owner.ID)
}

// moves reports whether the edit needs another approval than before, as that of a new source does.
func (e edit) moves() bool { return e.source.Place != e.before.Place }

func (e edit) name() (string, error) {
	name := input.Or(e.Name, e.before.Name)
	if input.IsBlank(name) && len(e.changed) > 0 {
		last := []rune(path.Base(e.source.Place))
		name = string(last[:min(len(last), input.MaxName)])
	}
	return input.Required("name", name, input.MaxName)
}

// needsRead is false for an edit that leaves alone what is counted, so that it
// works while the source fails or sleeps. An empty edit asks for a read.
func (e edit) needsRead() bool {
	sleep, _ := field.Of(new(Sleeper)).Named(sleepField)
	countsOtherwise := slices.ContainsFunc(e.changed, func(name string) bool { return name != sleepField })
	isEmpty := e.Name == nil && !e.Fields.Gives(sleep)
	return countsOtherwise || isEmpty || e.Confirmed
}

func (s Source) placeField() string { return field.Of(s.Settings)[0].Name }

// Ask runs work with a draft's settings as saving would try them: under approval,
// with the token, and within the time limit. id is the source that the draft
// changes, or zero. Nothing is stored.
func Ask[T any](
	ctx context.Context, s *Service, actor account.Actor, id db.ID, draft Draft,
	work func(context.Context, Reader, Job) (T, error),
) (none T, _ error) {
	e, err := s.newEdit(actor, id, draft)
	if err != nil {
		return none, err
	}
	return try(ctx, s, e, work)
}

func try[T any](
	ctx context.Context, s *Service, e edit, work func(context.Context, Reader, Job) (T, error),
) (none T, _ error) {
	reader, isOutside := e.source.Settings.(Reader)
	if !isOutside {
		return none, errPushedFixed
	}
	line, err := s.permit(e)
	if err != nil {
		return none, err
	}
	if err := s.takeStoredToken(e); err != nil {
		return none, err
	}
	j, err := s.newJob(e.source, line)
	if err != nil {
		return none, err
	}
	j.Saving, j.Confirmed = true, e.Confirmed
	return bounded(ctx, s.limitsOf(e.source, trialSlot(e.source)), func(ctx context.Context) (T, error) {
		return work(ctx, reader, j)
	})
}

// permit lets an admin's edit approve only a new place: one that was taken off the list stays off.
func (s *Service) permit(e edit) (approval.Line, error) {
	line, err := s.Approvals.Permit(s.DB, e.actor, e.source.placeField(), e.source.Need())
	if err != nil || e.moves() {
		return line, err
	}
	line, err = s.approvalOf(e.source)
	if errors.Is(err, errUnapproved) {
		return line, fault.At(e.source.placeField(), e.before.WhyUnapproved())
	}
	return line, err
}

func completeAndRead(ctx context.Context, reader Reader, j Job) (Reading, error) {
	if completer, ok := reader.(Completer); ok {
		if err := completer.Complete(ctx, j); err != nil {
			return Reading{}, err
		}
	}
	return reader.Read(ctx, j)
}
