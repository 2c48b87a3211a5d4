package web

import (
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/entry"
	"zaehlwerk/app/household/account"
	"zaehlwerk/views"
)

func (s *handlers) entryRoutes() []route {
	const one = views.EntriesPath + "/{id}"
	return []route{
		form(views.EntriesPath, members, createEntry, showOverview),
		form(views.EntriesPath+"/aufraeumen", members, deleteDoneEntries, showOverview),
		page(one, members, showEntry),
		form(one, members, editEntry, showEntry),
		form(one+"/loeschen", members, deleteEntry, showEntry),
	}
}

func (v *visit) entryRef() entry.Ref { return entry.Ref{Seq: v.id()} }

func (v *visit) entryDraft() entry.Draft {
	draft := entry.Draft{
		Kind: v.given("art"), Title: v.given("titel"), Due: v.given("faellig"), Group: v.given("gruppe"),
		Seen: v.seen(),
	}
	if v.given("vorlauf") != nil {
		draft.Lead = new(float64(v.wholeNumber("vorlauf", counter.DefaultLead)))
	}
	choice := v.given("wiederholung")
	if choice != nil {
		repeat, named := views.NamedRepeats[*choice]
		if !named {
			repeat.Every = v.wholeNumber("wiederholung.alle", -1)
			repeat.Unit = entry.Unit(v.value("wiederholung.einheit"))
		}
		draft.Repeat = &repeat
	}
	return draft
}

// wholeNumber reads a field that takes no negative number. Anything unreadable
// gives -1, so that the field's own check names what it takes.
func (v *visit) wholeNumber(name string, ifEmpty int) int {
	text := input.Trim(v.value(name))
	if text == "" {
		return ifEmpty
	}
	n, ok := input.Whole(text)
	if !ok {
		return -1
	}
	return n
}

func createEntry(v *visit) error {
	e, err := v.Entries.Create(v.actor(), v.entryDraft())
	if err != nil {
		return err
	}
	if e.Counts(v.today()).IsZero() {
		return v.done(views.OverviewPath, "list.added_for_later", e.Title)
	}
	return v.done(views.OverviewPath, "list.added", e.Title)
}

func showEntry(v *visit) error {
	e, err := v.Entries.Get(v.user, v.entryRef())
	if err != nil {
		return err
	}
	groups, err := account.GroupsOf(v.DB, v.user.ID)
	if err != nil {
		return err
	}
	return v.render(views.EditEntry(v.livePage(views.EntryPath(e.Seq)), e, groups, v.onward()))
}

func editEntry(v *visit) error {
	if _, err := v.Entries.Patch(v.actor(), v.entryRef(), v.entryDraft()); err != nil {
		return err
	}
	return v.done(v.onward(), "form.saved")
}

func deleteEntry(v *visit) error {
	if err := v.Entries.Delete(v.actor(), v.entryRef()); err != nil {
		return err
	}
	return v.done(v.onward(), "form.deleted")
}

func deleteDoneEntries(v *visit) error {
	if err := v.Entries.DeleteDone(v.user); err != nil {
		return err
	}
	return v.done(views.OverviewPath, "form.deleted")
}
