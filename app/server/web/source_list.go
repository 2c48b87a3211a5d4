package web

import (
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/field"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/source"
	"zaehlwerk/views"
)

func sourceRoutes() []route {
	const one = views.SourcesPath + "/{id}"
	return []route{
		page(views.SourcesPath, members, showSources),
		page(views.SourcesPath+"/neu", members, showSourceStep),
		form(views.SourcesPath+"/neu", members, saveSource, showRefusedSource),
		page(one, members, showSourceStep),
		form(one, members, saveSource, showRefusedSource),
		form(one+"/bestaetigen", members, confirmSource, showSources),
		form(one+"/lesen", members, readSource, showSources),
		form(one+"/gueltig", members, setValidity, showSources),
		form(one+"/anstoss", members, setUpPoke, showSources),
		form(one+"/loeschen", members, deleteSource, showSources),
	}
}

func showSources(v *visit) error {
	sources, err := v.Sources.Of(v.owner().ID)
	if err != nil {
		return err
	}
	hasWebhook, _, err := v.Webhooks.Progress(v.owner().ID)
	if err != nil {
		return err
	}
	groups, err := account.GroupsOf(v.DB, v.owner().ID)
	if err != nil {
		return err
	}
	guessed, err := v.Sources.GuessedSince(v.DB, v.owner().ID)
	if err != nil {
		return err
	}
	return v.render(views.Sources(v.page(), views.SourcesData{
		Sources: sources, Kinds: v.Sources.Kinds, Groups: groups, HasWebhook: hasWebhook, Guessed: !guessed.IsZero(),
		Site: v.Site.Absolute(v.r, ""),
	}))
}

func readSource(v *visit) error {
	if err := v.Sources.ReadNow(v.r.Context(), v.owner().ID, v.id()); err != nil {
		return err
	}
	read, err := v.Sources.Get(v.owner().ID, v.id())
	switch {
	case err != nil:
		return err
	case !read.Cause.IsZero():
		return fault.New(fault.Conflict, "sourcepage.still_failing", read.Name)
	}
	return v.done(views.SourcesPath, "sourcepage.read_again")
}

func setUpPoke(v *visit) error {
	if err := v.Sources.SetUpPoke(v.r.Context(), v.actor(), v.id(), v.Site.Absolute(v.r, "")); err != nil {
		return err
	}
	return v.done(views.SourcesPath, "sourcepage.pokes")
}

func confirmSource(v *visit) error {
	if err := v.Sources.Update(v.r.Context(), v.actor(), v.id(), source.Draft{Confirmed: true}); err != nil {
		return err
	}
	return v.done(views.SourcesPath, "sourcepage.confirmed")
}

func setValidity(v *visit) error {
	draft := source.Draft{Fields: field.Values{}.With("gueltig", v.value("gueltig"))}
	if err := v.Sources.Update(v.r.Context(), v.actor(), v.id(), draft); err != nil {
		return err
	}
	return v.done(views.SourcesPath, "form.saved")
}

func deleteSource(v *visit) error {
	if err := v.Sources.Delete(v.actor(), v.id()); err != nil {
		return err
	}
	return v.done(views.SourcesPath, "form.deleted")
}
