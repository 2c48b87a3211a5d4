package web

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/entry"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/source"
	"zaehlwerk/views"
)

const (
	// laterUpfront is how many rows the fold of the later ones has.
	laterUpfront = 20
	// titlePatience is how long a list of deeds waits for a source to name its documents.
	titlePatience = 5 * time.Second
	// titleMoment takes its place while a person waits for the page. It is enough for a server that is doing well.
	titleMoment = 500 * time.Millisecond
)

func overviewRoutes() []route {
	return []route{
		page(views.OverviewPath, members, showOverview),
		form(views.PreviewPath, members, previewLine, showOverview),
	}
}

func (v *visit) today() calendar.Day { return calendar.DayOf(v.DB.Now(), v.Accounts.Zone(v.user)) }

// showOverview shows the open list, or what was done, or a search's results: whichever the query chooses.
func showOverview(v *visit) error {
	l, err := v.list(v.listChoice())
	switch {
	case err != nil:
		return err
	case l.Search != "":
		return v.render(views.SearchResults(v.listPage(l), l))
	case l.Done:
		return v.render(views.Done(v.listPage(l), l))
	}
	d := views.OverviewData{List: l}
	d.History, err = v.Counters.History(v.user)
	if err != nil {
		return err
	}
	d.Sources, err = v.sourcesOf(append([]account.User{v.user}, l.Groups...))
	if err != nil {
		return err
	}
	d.Checklist, err = v.checklist(len(d.Sources) > 0)
	if err != nil {
		return err
	}
	return v.render(views.Overview(v.listPage(l), d))
}

// livePage is a page that follows what is at a path, also after a refused form.
func (v *visit) livePage(path string) *views.Page {
	p := v.page()
	p.Live = v.Site.Path(path)
	return p
}

// listPage has its place in the navigation by what it lists, whichever form it answers.
func (v *visit) listPage(l views.List) *views.Page {
	p := v.livePage(l.Path())
	p.Path, p.Search = views.OverviewPath, l.Search
	if l.Done {
		p.Path = views.DonePath
	}
	return p
}

// listChoice reads the query, or that of the page which a refused form came from.
func (v *visit) listChoice() views.ListChoice {
	query := v.r.URL.Query()
	from, err := url.Parse(v.onward())
	if err == nil && v.r.Method == http.MethodPost {
		query = from.Query()
	}
	choice := views.ListChoice{
		Done: query.Has("erledigt"), Search: input.Trim(query.Get("suche")), After: query.Get("nach"),
	}
	choice.Later = query.Has("spaeter") && !choice.Done && choice.Search == ""
	if choice.IsAll() {
		choice.Number, _ = input.Choice("zahl", query.Get("zahl"), counter.Names...) // anything else shows all
	}
	return choice
}

func (v *visit) list(choice views.ListChoice) (l views.List, err error) {
	l.ListChoice = choice
	l.Groups, err = account.GroupsOf(v.DB, v.user.ID)
	if err != nil {
		return l, err
	}
	if !l.Done {
		if err := v.addOpenRows(&l); err != nil {
			return l, err
		}
	}
	// A search's first page has the first deeds too. The others follow on pages of their own.
	if l.Done || l.Search != "" && l.After == "" {
		if err := v.addDeeds(&l); err != nil {
			return l, err
		}
	}
	if len(l.Open.Rows)+len(l.Deeds) == 0 && l.After != "" { // the last page has emptied
		choice.After = ""
		return v.list(choice)
	}
	return l, nil
}

func (v *visit) addOpenRows(l *views.List) (err error) {
	l.Sources, err = v.Counters.States(v.user)
	if err != nil {
		return err
	}
	filter := counter.Filter{Number: l.Number, Later: l.Later, Counting: !l.Later}
	if l.Search != "" {
		filter = counter.Filter{Search: counter.NewSearch(l.Search)}
	}
	after, _ := counter.ParsePosition(l.After) // anything else is the start
	l.Open, err = v.Counters.PageOf(v.user, filter, after, pageSize)
	if err != nil || !l.IsAll() {
		return err
	}
	l.Waiting, err = v.Counters.PageOf(v.user, counter.Filter{Later: true}, counter.Position{}, laterUpfront)
	if err != nil {
		return err
	}
	l.WaitingCount, err = v.Counters.LaterCount(v.user)
	return err
}

// addDeeds shows a page with the titles that come within a moment. The script's refresh brings the others.
// A search waits for them, or it would say that a paid bill does not exist.
func (v *visit) addDeeds(l *views.List) (err error) {
	ctx, cancel := context.WithTimeout(v.r.Context(), titlePatience)
	defer cancel()
	if l.Search != "" {
		_ = v.Counters.RecallAllTitles(ctx, v.user) // a source that is away costs only its own results
	}
	l.Deeds, err = v.Counters.Deeds(v.user, counter.NewSearch(l.Search), db.ParseID(l.After), pageSize+1)
	if err != nil {
		return err
	}
	if len(l.Deeds) > pageSize {
		l.Deeds, l.NextDeeds = l.Deeds[:pageSize], l.Deeds[pageSize-1].ID.String()
	}
	// A row that was just ticked keeps its place among the open ones, and is not shown twice.
	l.Deeds = slices.DeleteFunc(l.Deeds, func(deed counter.Deed) bool {
		return slices.ContainsFunc(l.Open.Rows, func(row counter.Row) bool { return row.Deed.ID == deed.ID })
	})
	l.Deeds = counter.JoinUndos(l.Deeds)
	if v.r.Header.Get(liveHeader) == "" && !v.ticked(views.WithTitles) {
		ctx, cancel = context.WithTimeout(ctx, titleMoment)
		defer cancel()
	}
	_ = v.Counters.RecallTitles(ctx, v.user, l.Deeds) // a document without its title shows its number
	return nil
}

func (v *visit) sourcesOf(owners []account.User) (all []source.Source, _ error) {
	for _, owner := range owners {
		sources, err := v.Sources.Of(owner.ID)
		if err != nil {
			return nil, err
		}
		all = append(all, sources...)
	}
	return all, nil
}

func (v *visit) checklist(hasSource bool) (c views.Checklist, err error) {
	c.HasWebhook, c.Delivered, err = v.Webhooks.Progress(v.user.ID)
	if err != nil {
		return c, err
	}
	backups, err := v.Backups.Status()
	if err != nil {
		return c, err
	}
	c.NeedsBackup = v.user.Admin && (!backups.OnOtherDisk || backups.Unproven)
	size, err := v.Entries.Size(v.user.ID)
	if err != nil {
		return c, err
	}
	counters, err := v.Counters.Of(v.user.ID)
	// Stand remembers a list that has been emptied since.
	c.Counts = hasSource || size > 0 || counters.Stand > 0
	return c, err
}

// previewLine stores nothing. It is a form so that what is typed stays out of a proxy's log.
func previewLine(v *visit) error {
	p := v.wording() // this runs at each key
	e, err := entry.ReadLine(v.value("zeile"), p.Today())
	if err != nil {
		return v.render(views.Understood(p, e, p.Say(fault.Of(err).Message)))
	}
	return v.render(views.Understood(p, e, ""))
}
