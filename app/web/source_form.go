package web

import (
	"path/filepath"

	"zaehlwerk/app/source"
	"zaehlwerk/views"
)

func showSourceForm(v *visit) (err error) {
	var s source.Source
	if v.param("id") != "" {
		if s, err = v.Sources.Get(v.user.ID, v.id()); err != nil {
			return err
		}
	}
	lines, err := v.Places.Lines()
	if err != nil {
		return err
	}
	var folders []string
	for _, line := range lines {
		if filepath.IsAbs(line.Place) {
			folders = append(folders, line.Place)
		}
	}
	return v.render(views.FolderForm(v.page(), s, folders))
}

func (v *visit) sourceDraft() source.Draft {
	return source.Draft{Kind: v.given("art"), Name: v.given("name"), Path: v.given("pfad"), Counter: v.given("zaehler")}
}

func createSource(v *visit) error {
	if _, err := v.Sources.Create(v.r.Context(), v.user, v.sourceDraft()); err != nil {
		return err
	}
	return v.done(views.SourcesPath, "sourcepage.added")
}

func editSource(v *visit) error {
	if err := v.Sources.Update(v.r.Context(), v.user, v.id(), v.sourceDraft()); err != nil {
		return err
	}
	return v.done(views.SourcesPath, "form.saved")
}
