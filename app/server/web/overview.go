package web

import (
	"net/http"
	"net/url"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/account"
	"zaehlwerk/views"
)

// laterUpfront is how many rows the fold of the later ones has.
const laterUpfront = 10

func (s *handlers) overviewRoutes() []route {
	return []route{page(views.OverviewPath, members, showOverview)}
}

func (v *visit) today() calendar.Day { return calendar.DayOf(v.DB.Now(), v.Accounts.Zone(v.user)) }

func showOverview(v *visit) (err error) {
	var d views.OverviewData
	d.History, err = v.Counters.History(v.user)
	if err != nil {
		return err
	}
	d.List, err = v.list(v.listChoice())
	if err != nil {
		return err
	}
	for _, owner := range append([]account.User{v.user}, d.List.Groups...) {
		part, err := v.part(owner)
		if err != nil {
			return err
		}
		d.Parts = append(d.Parts, part)
	}
	if err := v.checkSteps(&d); err != nil {
		return err
	}
	return v.render(views.Overview(v.livePage(d.List.Path()), d))
}

// livePage is a page that follows what is at a path, also after a refused form.
func (v *visit) livePage(path string) views.Page {
	p := v.page()
	p.Live = v.Site.Path(path)
	return p
}

// listChoice reads the query, or that of the page which a refused form came from.
func (v *visit) listChoice() views.ListChoice {
	query := v.r.URL.Query()
	from, err := url.Parse(v.onward())
	if err == nil && v.r.Method == http.MethodPost {
		query = from.Query()
	}
	choice := views.ListChoice{Done: query.Has("erledigt"), Later: query.Has("spaeter")}
	if !choice.Done && !choice.Later {
		choice.Number, _ = input.Choice("zahl", query.Get("zahl"), counter.Names...) // anything else shows all
	}
	choice.After = query.Get("nach")
	return choice
}

func (v *visit) list(choice views.ListChoice) (l views.List, err error) {
	l.ListChoice = choice
	l.Groups, err = account.GroupsOf(v.DB, v.user.ID)
	if err != nil {
		return l, err
	}
	if l.Done {
		return v.withDeeds(l)
	}
	l.Sources, err = v.Counters.States(v.user)
	if err != nil {
		return l, err
	}
	filter := counter.Filter{Number: l.Number, Later: l.Later, Counting: !l.Later}
	after, _ := counter.ParsePosition(l.After) // anything else is the start
	shown, err := v.Counters.PageOf(v.user, filter, after, pageSize)
	if err != nil {
		return l, err
	}
	if len(shown.Rows) == 0 && l.After != "" { // the last page has emptied
		choice.After = ""
		return v.list(choice)
	}
	l.Rows, l.Next = shown.Rows, shown.Next.String()
	if l.IsAll() {
		l.Upfront, err = v.Counters.PageOf(v.user, counter.Filter{Later: true}, counter.Position{}, laterUpfront)
	}
	return l, err
}

func (v *visit) withDeeds(l views.List) (_ views.List, err error) {
	l.Deeds, err = v.Counters.Deeds(v.user, "", db.ParseID(l.After), pageSize+1)
	if len(l.Deeds) > pageSize {
		l.Deeds, l.Next = l.Deeds[:pageSize], l.Deeds[pageSize-1].ID.String()
	}
	return l, err
}

func (v *visit) part(owner account.User) (part views.Part, err error) {
	part.Owner = owner
	part.List, err = counter.ShareOf(v.DB, owner.ID, counter.List)
	if err != nil {
		return part, err
	}
	part.Sources, err = v.Sources.Of(owner.ID)
	return part, err
}

// checkSteps finds out how far the visitor is on the checklist.
func (v *visit) checkSteps(d *views.OverviewData) (err error) {
	d.HasWebhook, d.Delivered, err = v.Webhooks.Progress(v.user.ID)
	if err != nil {
		return err
	}
	backups, err := v.Backups.Status()
	if err != nil {
		return err
	}
	d.NeedsBackup = v.user.Admin && !backups.OnOtherDisk
	size, err := v.Entries.Size(v.user.ID)
	if err != nil {
		return err
	}
	counters, err := v.Counters.Of(v.user.ID)
	// Stand remembers a list that has been emptied since.
	d.Counts = size > 0 || counters.Stand > 0
	for _, part := range d.Parts {
		d.Counts = d.Counts || len(part.Sources) > 0
	}
	return err
}
