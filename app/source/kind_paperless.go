package source

import (
	"context"
	"slices"
	"strconv"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/source/paperless"
)

// Paperless is the kind that counts documents in Paperless-ngx.
const Paperless = "paperless"

// maxSubPath is the most steps that a sub-path is looked for in.
const maxSubPath = 5

var paperlessKind = kind{
	fields: []string{"url", "token", "postTags", "aufgabenTags", "fristFeld", "fristTags", "erledigtTags", "erledigtFeld", "nurEigene"},
	locate: locatePaperless, settle: settlePaperless, read: readPaperless,
}

// locatePaperless leaves the address as it is: only asking tells a page from a sub-path.
func locatePaperless(draft Draft, s Settings) (_ Settings, place string, err error) {
	origin, steps, err := parseServer(input.Or(draft.URL, s.URL))
	s.URL = joinServer(origin, steps)
	return s, origin, err
}

func (j job) paperless() paperless.Client {
	return paperless.Client{HTTP: j.client, Base: j.URL, Token: j.token}
}

// explorePaperless finds Paperless at or above the job's address, and lists what it offers.
func explorePaperless(ctx context.Context, j job) (base string, _ paperless.Catalog, _ error) {
	origin, steps, err := parseServer(j.URL)
	if err != nil {
		return "", paperless.Catalog{}, err
	}
	var bases []string
	for i, step := range steps {
		if i <= maxSubPath && slices.Contains(paperless.Pages, input.Fold(step)) {
			bases = append(bases, joinServer(origin, steps[:i]))
		}
	}
	client, err := j.paperless().Find(ctx, append(bases, j.URL))
	if err != nil {
		return "", paperless.Catalog{}, err
	}
	catalog, err := client.Catalog(ctx)
	return client.Base, catalog, err
}

func settlePaperless(ctx context.Context, j job, draft Draft) (s Settings, err error) {
	var catalog paperless.Catalog
	if s.URL, catalog, err = explorePaperless(ctx, j); err == nil {
		s.Filter, err = draft.Over(j.Filter, catalog)
	}
	return s, err
}

// readPaperless keeps the id of the token's account as its memo, if it needs one.
func readPaperless(ctx context.Context, j job) (found reading, err error) {
	var owner paperless.ID
	if j.OnlyOwn {
		if owner, err = ownerOf(ctx, j); err != nil {
			return reading{}, err
		}
		found.memo = owner.String()
	}
	found.numbers, err = j.paperless().Count(ctx, j.Filter, owner, j.today)
	if j.today == "" && j.DueField != 0 {
		found.numbers.Upcoming, found.numbers.Overdue = j.last.numbers.Upcoming, j.last.numbers.Overdue
	}
	return found, err
}

func ownerOf(ctx context.Context, j job) (paperless.ID, error) {
	if id, err := strconv.ParseInt(j.last.memo, 10, 64); err == nil {
		return paperless.ID(id), nil
	}
	owner, err := j.paperless().Account(ctx)
	if err == nil && owner.ID == 0 {
		err = fault.Field("nurEigene", "paperless.account_forbidden")
	}
	return owner.ID, err
}

// Offer is what a Paperless has to choose from.
type Offer struct {
	// URL is where it was found.
	URL string
	paperless.Catalog
}

// Explore asks the Paperless of a draft what it offers. id is the source that
// the draft changes, or zero. Nothing is stored.
func (s *Service) Explore(ctx context.Context, actor account.Actor, id db.ID, draft Draft) (Offer, error) {
	draft.Kind = new(Paperless)
	_, j, err := s.prepare(actor, id, draft)
	if err != nil {
		return Offer{}, err
	}
	return bounded(ctx, nil, func(ctx context.Context) (offer Offer, err error) {
		offer.URL, offer.Catalog, err = explorePaperless(ctx, j)
		return offer, err
	})
}
