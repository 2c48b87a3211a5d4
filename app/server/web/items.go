package web

import (
	"slices"

	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/counter"
	"zaehlwerk/views"
)

func itemRoutes() []route {
	const one = views.ItemsPath + "/{id}"
	return []route{
		form(one+"/abhaken", members, tickItem, showOverview),
		form(one+"/gelesen", members, markItemRead, showOverview),
		form(one+"/zurueck", members, undoItem, showOverview),
		form(one+"/vorschlag", members, takeSuggestion, showOverview),
		page(one+"/erinnern", members, showRest),
		form(one+"/erinnern", members, restItem, showRest),
		page(counter.RowPath("{id}"), members, followRowLink),
		page(one, members, showDeadline),
		form(one, members, changeDeadline, showDeadline),
	}
}

func (v *visit) item() (counter.Row, error) { return v.Counters.Row(v.user, v.param("id")) }

// changeItem leads back to the list, whose row says what was done.
func (v *visit) changeItem(request counter.Request) error {
	if err := v.Counters.Change(v.r.Context(), v.actor(), v.param("id"), request); err != nil {
		return err
	}
	return v.redirect(v.onward())
}

func tickItem(v *visit) error {
	if err := v.Counters.Tick(v.r.Context(), v.actor(), v.param("id")); err != nil {
		return err
	}
	return v.redirect(v.onward())
}

func markItemRead(v *visit) error { return v.changeItem(counter.Request{Read: new(true)}) }

func undoItem(v *visit) error {
	action := counter.Action(input.Trim(v.value("aktion")))
	if err := v.Counters.Undo(v.r.Context(), v.actor(), v.param("id"), action); err != nil {
		return err
	}
	return v.redirect(v.onward())
}

func takeSuggestion(v *visit) error {
	if _, err := v.item(); err != nil {
		return err
	}
	day, err := v.neededDay("faellig")
	if err != nil {
		return err
	}
	if err := v.Counters.SetDeadline(v.r.Context(), v.actor(), v.param("id"), "", day); err != nil {
		return err
	}
	return v.redirect(v.onward())
}

func showRest(v *visit) error {
	row, err := v.item()
	if err != nil {
		return err
	}
	return v.render(views.RemindLater(v.livePage(views.ItemPath(row.ID())+"/erinnern"), row, v.onward()))
}

func restItem(v *visit) error {
	if v.ticked("beenden") {
		return v.changeItem(counter.Request{Rest: new("")})
	}
	day, err := v.neededDay("erinnern")
	if err != nil {
		return err
	}
	return v.changeItem(counter.Request{Rest: new(string(day))})
}

func showDeadline(v *visit) error {
	row, err := v.item()
	if err != nil {
		return err
	}
	return v.render(views.ChangeDeadline(v.livePage(views.ItemPath(row.ID())), row, v.onward()))
}

func changeDeadline(v *visit) error {
	row, err := v.item()
	if err != nil {
		return err
	}
	day, err := v.neededDay("faellig")
	if err != nil {
		return err
	}
	if day == row.Due {
		return v.redirect(v.onward())
	}
	path, harmless := views.ItemPath(row.ID()), row.Due == "" && day >= v.today()
	if !harmless && v.value(views.AgreedField) != views.DeadlineChange(row, day) {
		return v.render(views.ConfirmDeadline(v.livePage(path), row, day, v.onward()))
	}
	if err := v.Counters.SetDeadline(v.r.Context(), v.actor(), row.ID(), row.Due, day); err != nil {
		return err
	}
	// The row may have moved out of sight, so the page says it too. It names no title: it may be a document's.
	date := v.wording().FullDate(day)
	return v.doneWith(v.onward(), views.Flash{Message: i18n.M("deadline.changed", date), UndoDeadline: path})
}

// followRowLink leads from a calendar or a phone's message to the row, wherever in the list it is by now.
func followRowLink(v *visit) error {
	row, err := v.Counters.Follow(v.user, v.param("id"))
	if err != nil {
		return err
	}
	choice := views.ListChoice{Later: row.Counts.IsZero()}
	filter := counter.Filter{Later: choice.Later, Counting: !choice.Later}
	firstPage, err := v.Counters.Rows(v.user, filter, counter.Position{}, pageSize)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(firstPage, func(shown counter.Row) bool { return shown.ID() == row.ID() }) {
		choice.After = row.Position.JustBefore().String()
	}
	return v.redirect(choice.PathTo(row))
}
