package web

import (
	"zaehlwerk/app/entry"
	"zaehlwerk/views"
)

func (s *handlers) entryRoutes() []route {
	const one = views.EntriesPath + "/{id}"
	return []route{
		form(views.EntriesPath, members, createEntry, showOverview),
		form(views.EntriesPath+"/aufraeumen", members, deleteDoneEntries, showOverview),
		page(one, members, withEntry(showEntry)),
		form(one, members, withEntry(editEntry), withEntry(showEntry)),
		form(one+"/abhaken", members, withEntry(tickEntry), showOverview),
		form(one+"/loeschen", members, withEntry(deleteEntry), withEntry(showEntry)),
	}
}

func withEntry(handle func(*visit, entry.Entry) error) handler {
	return func(v *visit) error {
		e, err := v.Entries.At(v.user.ID, v.id())
		if err != nil {
			return err
		}
		return handle(v, e)
	}
}

func (v *visit) entryDraft() entry.Draft {
	return entry.Draft{Kind: v.given("art"), Title: v.given("titel"), Due: v.given("faellig")}
}

func createEntry(v *visit) error {
	e, err := v.Entries.Create(v.user.ID, v.entryDraft())
	if err != nil {
		return err
	}
	return v.done(views.OverviewPath, "list.added", e.Title)
}

func showEntry(v *visit, e entry.Entry) error { return v.render(views.EditEntry(v.page(), e)) }

func editEntry(v *visit, e entry.Entry) error {
	if _, err := v.Entries.Patch(v.user.ID, e.ID, v.entryDraft()); err != nil {
		return err
	}
	return v.done(views.OverviewPath, "form.saved")
}

func tickEntry(v *visit, e entry.Entry) error {
	if _, err := v.Entries.Patch(v.user.ID, e.ID, entry.Draft{Done: new(v.ticked("erledigt"))}); err != nil {
		return err
	}
	return v.redirect(v.onward())
}

func deleteEntry(v *visit, e entry.Entry) error {
	if err := v.Entries.Delete(v.user.ID, e.ID); err != nil {
		return err
	}
	return v.done(views.OverviewPath, "form.deleted")
}

func deleteDoneEntries(v *visit) error {
	if err := v.Entries.DeleteDone(v.user.ID); err != nil {
		return err
	}
	return v.done(views.OverviewPath, "form.deleted")
}
