package web

import (
	"cmp"
	"strings"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/field"
	"zaehlwerk/app/household/approval"
	"zaehlwerk/app/source"
	"zaehlwerk/app/source/folder"
	"zaehlwerk/views"
)

// formSource is the source that the form changes, or a new one of the kind asked for.
func (v *visit) formSource() (source.Source, error) {
	if v.param("id") != "" {
		return v.Sources.Get(v.owner().ID, v.id())
	}
	s, err := v.Sources.Blank(cmp.Or(v.value("art"), folder.Kind.Name))
	if err == nil {
		field.Preselect(s.Settings)
	}
	return s, err
}

func showSourceForm(v *visit) error {
	s, err := v.formSource()
	if err != nil {
		return err
	}
	if s.Kind == source.Pushed {
		return v.redirect(views.SourcesPath)
	}
	lines, err := v.Places.For(v.DB, v.owner().ID)
	if err != nil {
		return err
	}
	var approved []string
	for _, line := range lines {
		if line.IsFolder() == (s.Kind == folder.Kind.Name) {
			approved = append(approved, line.Place)
		}
	}
	return v.render(views.SourceForm(v.page(), s, approved))
}

// showRefusedSource shows the step of the form that the refusal belongs to.
func showRefusedSource(v *visit) error {
	switch v.refusal.Field {
	case "token":
		v.r.PostForm.Del(views.TicketField)
	case "url", "name":
	default:
		s, err := v.formSource()
		hasPicks := err == nil && v.r.PostForm.Has(views.PickedField) && !strings.HasPrefix(v.refusal.Field, "schlaeft")
		if hasPicks && showPaperlessPicks(v, s, nil) == nil {
			return nil
		}
	}
	return showSourceForm(v)
}

func (v *visit) sourceDraft() source.Draft {
	return source.Draft{
		Kind: v.given("art"), Name: v.given("name"), Fields: v.withPaperlessPicks(field.FromForm(v.r.PostForm)),
		Ticket: v.r.PostForm.Get(views.TicketField), Confirmed: v.ticked(views.ConfirmedField),
		Seen: v.seen(),
	}
}

// saveSource takes every step of a source's form.
func saveSource(v *visit) error {
	s, err := v.formSource()
	if err != nil {
		return err
	}
	sent := v.r.PostForm
	ticket := v.Sources.Hold(v.actor().Person.ID, sent.Get("url"), sent.Get("token"), sent.Get(views.TicketField))
	sent.Set(views.TicketField, ticket)
	if step := v.value(views.StepField); step != "" {
		err = takePaperlessStep(v, s, step)
	} else {
		err = readAndSaveSource(v, s)
	}
	if !approval.IsMissing(err) || !v.asks(s.Approval) {
		return err
	}
	if err := v.Sources.SaveAndAsk(v.actor(), s.ID, v.sourceDraft()); err != nil {
		return err
	}
	return v.done(views.SourcesPath, "form.saved")
}

func readAndSaveSource(v *visit, s source.Source) (err error) {
	id, outcome := s.ID, "form.saved"
	if id != 0 {
		err = v.Sources.Update(v.r.Context(), v.actor(), id, v.sourceDraft())
	} else {
		id, err = v.Sources.Create(v.r.Context(), v.actor(), v.sourceDraft())
		outcome = "sourcepage.added"
	}
	if err != nil {
		return err
	}
	v.progresses.Drop(v.session)
	if v.ticked(views.PokeField) {
		if err := v.Sources.SetUpPoke(v.r.Context(), v.actor(), id, v.Site.Absolute(v.r, "")); err != nil {
			cause := fault.Of(err).Message.In(v.language())
			return v.done(views.SourcesPath, "sourcepage.saved_without_poke", cause)
		}
		outcome = "sourcepage.saved_with_poke"
	}
	return v.sourceSaved(id, outcome)
}

// sourceSaved ignores its own errors: the source is saved, whatever else can be told.
func (v *visit) sourceSaved(id db.ID, outcome string) error {
	if twin, _ := v.Sources.Twin(v.owner().ID, id); twin != "" {
		return v.done(views.SourcesPath, "sourcepage.counts_twice", twin)
	}
	return v.done(views.SourcesPath, outcome)
}
