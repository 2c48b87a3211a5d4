package web

import (
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/counter"
	"zaehlwerk/views"
)

func (s *handlers) itemRoutes() []route {
	const one = views.ItemsPath + "/{id}"
	return []route{
		page(one, members, showPostponing),
		form(one, members, postponeItem, showPostponing),
		form(one+"/abhaken", members, tickItem, showOverview),
		form(one+"/zurueck", members, undoItem, showOverview),
	}
}

func showPostponing(v *visit) error {
	row, err := v.Counters.Row(v.user, v.param("id"))
	if err != nil {
		return err
	}
	return v.render(views.PostponeItem(v.livePage(views.ItemPath(row)), row, v.onward()))
}

func postponeItem(v *visit) error {
	if _, err := v.Counters.Row(v.user, v.param("id")); err != nil {
		return err
	}
	return v.changeItem(counter.Request{Until: new(v.value("faellig"))})
}

func tickItem(v *visit) error {
	if counter.Action(v.value("aktion")) == counter.MarkRead {
		return v.changeItem(counter.Request{Read: new(true)})
	}
	if err := v.Counters.Tick(v.r.Context(), v.actor(), v.param("id")); err != nil {
		return err
	}
	return v.redirect(v.onward())
}

func (v *visit) changeItem(request counter.Request) error {
	if err := v.Counters.Change(v.r.Context(), v.actor(), v.param("id"), request); err != nil {
		return err
	}
	return v.redirect(v.onward())
}

func undoItem(v *visit) error {
	action := counter.Action(input.Trim(v.value("aktion")))
	if err := v.Counters.Undo(v.r.Context(), v.actor(), v.param("id"), action); err != nil {
		return err
	}
	return v.redirect(v.onward())
}
