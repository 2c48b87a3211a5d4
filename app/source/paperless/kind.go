package paperless

import (
	"context"
	"slices"
	"strconv"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/source"
)

// Kind is "paperless".
var Kind = source.Kind{Name: "paperless", New: func() source.Settings { return new(Settings) }, TakesTurns: true}

// Settings are the kind's fields.
type Settings struct {
	URL   string `json:"url"`
	Token string `json:"token" field:"sealed"`
	Choice
	source.Sleeper
}

// maxSubPath is the most steps that a sub-path is looked for in.
const maxSubPath = 5

// Locate leaves the address as it is: only asking tells a page from a sub-path.
func (s *Settings) Locate() (string, error) {
	origin, steps, err := source.ParseServer(s.URL)
	s.URL = source.JoinServer(origin, steps)
	return origin, err
}

func (s *Settings) client(j source.Job) Client {
	return Client{HTTP: j.Client, Base: s.URL, Token: s.Token}
}

// Offer is what a Paperless has to choose from.
type Offer struct {
	// URL is where it was found.
	URL string
	Catalog
}

// Explore asks the Paperless of a draft what it offers. See [source.Ask].
func Explore(ctx context.Context, sources *source.Service, actor account.Actor, id db.ID, draft source.Draft) (Offer, error) {
	draft.Kind = &Kind.Name
	return source.Ask(ctx, sources, actor, id, draft, func(ctx context.Context, r source.Reader, j source.Job) (Offer, error) {
		return r.(*Settings).explore(ctx, j)
	})
}

// explore finds Paperless at or above the address, and lists what it offers.
func (s *Settings) explore(ctx context.Context, j source.Job) (Offer, error) {
	origin, steps, err := source.ParseServer(s.URL)
	if err != nil {
		return Offer{}, err
	}
	var bases []string
	for i, step := range steps {
		if i <= maxSubPath && slices.Contains(Pages, input.Fold(step)) {
			bases = append(bases, source.JoinServer(origin, steps[:i]))
		}
	}
	client, err := s.client(j).Find(ctx, append(bases, s.URL))
	if err != nil {
		return Offer{}, err
	}
	catalog, err := client.Catalog(ctx)
	return Offer{URL: client.Base, Catalog: catalog}, err
}

// Settle finds the sub-path, and turns names into ids.
func (s *Settings) Settle(ctx context.Context, j source.Job) error {
	offer, err := s.explore(ctx, j)
	if err != nil {
		return err
	}
	s.URL = offer.URL
	return s.lookUp(offer.Catalog)
}

// Read keeps the id of the token's account as its memo, if it needs one.
func (s *Settings) Read(ctx context.Context, j source.Job) (found source.Reading, err error) {
	var owner ID
	if s.OnlyOwn {
		if owner, err = s.ownerOf(ctx, j); err != nil {
			return found, err
		}
		found.Memo = owner.String()
	}
	filter := s.Filter()
	found.Numbers, err = s.client(j).Count(ctx, filter, owner, j.Today)
	if j.Today == "" && filter.DueField != 0 {
		found.Numbers.Upcoming, found.Numbers.Overdue = j.Numbers.Upcoming, j.Numbers.Overdue
	}
	return found, err
}

func (s *Settings) ownerOf(ctx context.Context, j source.Job) (ID, error) {
	if id, err := strconv.ParseInt(j.Memo, 10, 64); err == nil && !j.Saving {
		return ID(id), nil
	}
	owner, err := s.client(j).Account(ctx)
	if err == nil && owner.ID == 0 {
		err = fault.Field("nurEigene", "paperless.account_forbidden")
	}
	return owner.ID, err
}
