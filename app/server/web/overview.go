package web

import "zaehlwerk/views"

func (s *handlers) overviewRoutes() []route {
	return []route{page(views.OverviewPath, members, showOverview)}
}

func showOverview(v *visit) (err error) {
	d := views.OverviewData{List: views.EntryList{Done: v.r.URL.Query().Has("erledigt"), Page: v.pageNumber()}}
	if d.History, err = v.Counters.History(v.user); err != nil {
		return err
	}
	if d.Sources, err = v.Sources.Of(v.user.ID); err != nil {
		return err
	}
	if d.HasWebhook, d.Delivered, err = v.Webhooks.Progress(v.user.ID); err != nil {
		return err
	}
	list := &d.List
	if d.ListShare, list.Size, err = v.Entries.Share(v.user.ID); err != nil {
		return err
	}
	if list.Entries, err = v.Entries.ByUrgency(v.user.ID, list.Done, list.Page*pageSize, pageSize+1); err != nil {
		return err
	}
	if list.More = len(list.Entries) > pageSize; list.More {
		list.Entries = list.Entries[:pageSize]
	}
	counters, err := v.Counters.Of(v.user.ID)
	if err != nil {
		return err
	}
	// Stand remembers a list that has been emptied since.
	d.Counts = len(d.Sources) > 0 || list.Size > 0 || counters.Stand > 0
	return v.render(views.Overview(v.page(), d))
}
