package paperless

import (
	"cmp"
	"context"
	"net/url"
	"slices"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/source"
)

// pages are the first steps of Paperless's own paths. What comes before one of
// them in a pasted address may be a sub-path.
var pages = []string{
	"api", "accounts", "admin", "dashboard", "documents", "view", "asn", "attributes", "tags", "correspondents",
	"documenttypes", "storagepaths", "customfields", "savedviews", "workflows", "mail", "trash", "settings",
	"config", "usersgroups", "tasks", "logs",
}

// maxSubPath is the most steps that a sub-path is looked for in.
const maxSubPath = 5

// bases lists where Paperless may be, given an address of one of its pages.
// There can be several, since /documents is a page and a likely sub-path.
func bases(address string) (found []string) {
	origin, steps, _ := source.ParseServer(address) // Locate has checked it
	for i, step := range steps {
		if i <= maxSubPath && slices.Contains(pages, input.Fold(step)) {
			found = append(found, source.JoinServer(origin, steps[:i]))
		}
	}
	return append(found, address)
}

// find returns a client for the first of the bases at which Paperless answers.
func (c client) find(ctx context.Context) (client, error) {
	var first error
	for _, base := range bases(c.base) {
		c.base = base
		reply := c.selectDocuments(ctx, countOnly(url.Values{"is_in_inbox": {"true"}}))
		_, err := decodePage(reply, func(struct{}) error { return nil })
		if err == nil || reply.Status == 0 || turnedAway(reply) && hasMember(reply, "detail") {
			return c, err
		}
		first = cmp.Or(first, err)
	}
	return c, first
}

// trimLink takes the page off the link's address. That is never called, so the
// sub-path that Paperless was found at decides, and else the shortest base.
func (s *Settings) trimLink() {
	if s.LinkURL == "" {
		return
	}
	_, subPath, _ := source.ParseServer(s.URL) // Locate has checked both
	origin, _, _ := source.ParseServer(s.LinkURL)
	candidates, alike := bases(s.LinkURL), source.JoinServer(origin, subPath)
	s.LinkURL = candidates[max(slices.Index(candidates, alike), 0)]
}

// Complete finds the sub-path, and turns names into ids.
func (s *Settings) Complete(ctx context.Context, j source.Job) error {
	c, err := s.client(j).find(ctx)
	if err != nil {
		return err
	}
	s.URL = c.base
	s.trimLink()
	// The list of all tags is Paperless's slowest reply. Ids do without it: the read checks them.
	var tags Listing
	if s.namesTags() {
		tags, err = c.list(ctx, "tags")
		if err != nil {
			return err
		}
	}
	fields, err := c.list(ctx, "custom_fields")
	if err != nil {
		return err
	}
	return s.lookUp(tags, fields)
}

// Offer is what a Paperless has to choose from.
type Offer struct {
	// URL is where it was found.
	URL string
	// Tags and Fields are in the order of their names.
	Tags, Fields Listing
	Account      Account
	// Gone has the last names of the tags that the source uses, and the token no longer sees.
	Gone []string
}

// Explore asks the Paperless of a draft what it offers. See [source.Ask].
func Explore(
	ctx context.Context, sources *source.Service, actor account.Actor, id db.ID, draft source.Draft,
) (Offer, error) {
	return ask(ctx, sources, actor, id, draft, explore)
}

// ask is [source.Ask] for a draft of this kind.
func ask[T any](
	ctx context.Context, sources *source.Service, actor account.Actor, id db.ID, draft source.Draft,
	work func(context.Context, *Settings, source.Job) (T, error),
) (T, error) {
	draft.Kind = &Kind.Name
	typed := func(ctx context.Context, r source.Reader, j source.Job) (T, error) {
		return work(ctx, r.(*Settings), j)
	}
	return source.Ask(ctx, sources, actor, id, draft, typed)
}

func explore(ctx context.Context, s *Settings, j source.Job) (Offer, error) {
	c, err := s.client(j).find(ctx)
	if err != nil {
		return Offer{}, err
	}
	offer := Offer{URL: c.base}
	offer.Tags, err = c.list(ctx, "tags")
	if err != nil {
		return Offer{}, err
	}
	offer.Fields, err = c.list(ctx, "custom_fields")
	if err != nil {
		return Offer{}, err
	}
	offer.Tags.sortByName()
	offer.Fields.sortByName()
	for id, name := range parseMemo(j.Memo).TagNames {
		if _, found := offer.Tags.Find(id); offer.Tags.Allowed && !found {
			offer.Gone = append(offer.Gone, name)
		}
	}
	slices.Sort(offer.Gone)
	offer.Account, err = c.account(ctx)
	return offer, err
}

// Trial is what saving a draft would give.
type Trial struct {
	// Numbers are those of today.
	Numbers counter.Numbers
	// Limits say which actions would not be offered, and why.
	Limits []i18n.Message
	// LacksPoke is true if Paperless could have a workflow that pokes, and none was found.
	LacksPoke bool
	Account   Account
}

// Preview tries a draft without saving it. See [source.Ask].
func Preview(
	ctx context.Context, sources *source.Service, actor account.Actor, id db.ID, draft source.Draft,
) (Trial, error) {
	return ask(ctx, sources, actor, id, draft, func(ctx context.Context, s *Settings, j source.Job) (Trial, error) {
		if err := s.Complete(ctx, j); err != nil {
			return Trial{}, err
		}
		found, err := s.Read(ctx, j)
		if err != nil {
			return Trial{}, err
		}
		read := found.Memory.(*snapshot)
		trial := Trial{Numbers: found.Numbers.WithItems(found.Items, j.Today), Limits: s.limits(read.filter)}
		if read.version.below(2, 14) { // its workflows call nobody
			return trial, nil
		}
		origin, _, _ := source.ParseServer(s.URL) // Locate has checked it
		pokes, _ := s.client(j).findPoke(ctx, sources.Pokes(origin))
		trial.LacksPoke = !pokes
		trial.Account, err = s.client(j).account(ctx)
		return trial, err
	})
}
