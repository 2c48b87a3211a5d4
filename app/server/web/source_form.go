package web

import (
	"path/filepath"

	"zaehlwerk/app/source"
	"zaehlwerk/views"
)

// formSource is the source that the form changes, or a blank one of the kind asked for.
func (v *visit) formSource() (source.Source, error) {
	if v.param("id") == "" {
		return source.Source{Kind: v.value("art")}, nil
	}
	return v.Sources.Get(v.owner().ID, v.id())
}

func showSourceForm(v *visit) error {
	s, err := v.formSource()
	if err != nil {
		return err
	}
	lines, err := v.Places.Lines()
	if err != nil {
		return err
	}
	var folders, origins []string
	for _, line := range lines {
		if filepath.IsAbs(line.Place) {
			folders = append(folders, line.Place)
		} else {
			origins = append(origins, line.Place)
		}
	}
	switch s.Kind {
	case source.Paperless, source.DMS:
		return v.render(views.ServerForm(v.page(), s, origins))
	case source.Pushed:
		return v.redirect(views.SourcesPath)
	}
	return v.render(views.FolderForm(v.page(), s, folders))
}

// showRefusedSource shows the step of the form that the refusal belongs to.
func showRefusedSource(v *visit) error {
	switch v.refusal.Field {
	case "token":
		v.r.PostForm.Del(views.TicketField)
	case "url", "name":
	default:
		if s, err := v.formSource(); err == nil && v.r.PostForm.Has(views.AskedField) {
			if choices, err := v.paperlessChoices(s); err == nil {
				return v.render(views.PaperlessForm(v.page(), choices))
			}
		}
	}
	return showSourceForm(v)
}

func (v *visit) sourceDraft() source.Draft {
	return source.Draft{
		Kind: v.given("art"), Name: v.given("name"), Path: v.given("pfad"), Counter: v.given("zaehler"),
		URL: v.given("url"), Token: v.given("token"), Ticket: v.r.PostForm.Get(views.TicketField), Choice: v.paperlessChoice(),
	}
}

// saveSource takes every step of a source's form.
func saveSource(v *visit) error {
	s, err := v.formSource()
	if err != nil {
		return err
	}
	v.r.PostForm.Set(views.TicketField, v.Sources.Hold(v.owner().ID, v.sourceDraft()))
	if step := v.value(views.StepField); step != "" {
		return showPaperlessStep(v, s, step)
	}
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
	if twin, found, _ := v.Sources.Twin(id); found { // it is saved, whether or not this can be told
		return v.done(views.SourcesPath, "sourcepage.counts_twice", twin)
	}
	return v.done(views.SourcesPath, outcome)
}
