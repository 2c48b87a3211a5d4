package web

import (
	"cmp"
	"net/url"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/base/when"
	"zaehlwerk/app/entry"
	"zaehlwerk/views"
)

func entryRoutes() []route {
	const one = views.EntriesPath + "/{id}"
	return []route{
		form(views.EntriesPath, members, createEntry, showOverview),
		page(views.NewEntryPath, members, showNewEntry),
		form(views.NewEntryPath, members, createEntry, showNewEntry),
		page(views.ImportPath, members, showImport),
		form(views.ImportPath, members, importTable, showImport).parsedBy(parseImportForm),
		form(views.EntriesPath+"/aufraeumen", members, deleteDoneEntries, showOverview),
		page(one, members, showEntry),
		form(one, members, editEntry, showEntry),
		form(one+"/loeschen", members, deleteEntry, showEntry),
	}
}

func (v *visit) entryRef() entry.Ref { return entry.Ref{Seq: v.id()} }

// entryDraft reads the entry's form. stored is the entry that it was opened with.
func (v *visit) entryDraft(stored entry.Entry) (entry.Draft, error) {
	draft := entry.Draft{
		Line: v.given("zeile"), Title: v.given("titel"), Note: v.given("notiz"),
		Group: v.given("gruppe"), KindByDate: true, Seen: v.seen(),
	}
	if v.given("faellig") != nil {
		due, err := v.typedDay("faellig", stored.Due)
		if err != nil {
			return draft, err
		}
		draft.Due = new(string(due))
	}
	if lead := v.given("vorlauf"); lead != nil && input.IsBlank(*lead) {
		draft.UsualLead = true
	} else if lead != nil {
		draft.Lead = new(float64(v.wholeNumber("vorlauf", -1)))
	}
	if choice := v.given("wiederholung"); choice != nil {
		repeat, named := views.NamedRepeats[*choice]
		if !named {
			repeat.Every = v.wholeNumber("wiederholung.alle", -1)
			repeat.Unit = when.Unit(v.value("wiederholung.einheit"))
		}
		draft.Repeat = &repeat
	}
	return draft, nil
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

// showNewEntry shows the whole form, filled in from the line that was typed so far.
func showNewEntry(v *visit) error {
	e, err := entry.ReadLine(v.value("zeile"), v.today())
	if err != nil {
		e.Title = v.value("zeile")
	}
	e.Owner = cmp.Or(db.ParseID(v.value("gruppe")), v.user.ID)
	return v.render(views.NewEntry(v.livePage(views.NewEntryPath), e, v.onward()))
}

func createEntry(v *visit) error {
	// A line that names a day in the past goes on in the whole form, which asks about that.
	if e, err := entry.ReadLine(v.value("zeile"), v.today()); err == nil && e.Due != "" && e.Due < v.today() {
		query := url.Values{"zeile": {v.value("zeile")}, "gruppe": {v.value("gruppe")}, "weiter": {v.onward()}}
		return v.redirect(views.NewEntryPath + "?" + query.Encode())
	}
	draft, err := v.entryDraft(entry.Entry{})
	if err != nil {
		return err
	}
	e, err := v.Entries.Create(v.actor(), draft)
	if err != nil {
		return err
	}
	if e.Counts(v.today()).IsZero() {
		return v.done(v.onward(), "entry.added_for_later", e.Title, v.wording().Date(e.Due))
	}
	return v.done(v.onward(), "entry.added", e.Title)
}

func showEntry(v *visit) error {
	e, err := v.Entries.Get(v.user, v.entryRef())
	if err != nil {
		return err
	}
	return v.render(views.EditEntry(v.livePage(views.EntryPath(e.Seq)), e, v.onward()))
}

func editEntry(v *visit) error {
	stored, err := v.Entries.Get(v.user, v.entryRef())
	if err != nil {
		return err
	}
	draft, err := v.entryDraft(stored)
	if err != nil {
		return err
	}
	leavesGroup := stored.Owner != v.user.ID && draft.Group != nil && db.ParseID(*draft.Group) != stored.Owner
	if leavesGroup && !v.ticked(views.TakeField) {
		return fault.Field(views.TakeField, "entry.take")
	}
	e, err := v.Entries.Patch(v.actor(), v.entryRef(), draft)
	if err != nil {
		return err
	}
	if stored.Done && !e.Done {
		return v.done(v.onward(), "entry.reopened", e.Title)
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
