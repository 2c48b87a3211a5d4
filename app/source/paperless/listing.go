package paperless

import (
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"zaehlwerk/app/base/fault"
)

// The types of custom field that a source can use.
const (
	Date     = "date"
	Checkbox = "boolean"
)

const (
	// maxListed is the most tags, fields or correspondents in one list.
	maxListed = 20_000
	maxPages  = 100
)

// Named is a tag, a custom field or a correspondent.
type Named struct {
	ID   ID     `json:"id"`
	Name string `json:"name"`
	// Inbox marks an inbox tag.
	Inbox bool `json:"is_inbox_tag"`
	// Owner and Parent are a tag's, or zero.
	Owner  ID `json:"owner"`
	Parent ID `json:"parent"`
	// Type is a field's type.
	Type string `json:"data_type"`
}

// Listing is the tags, fields or correspondents that a token can see.
type Listing struct {
	All []Named
	// Allowed is false if the token may not list them.
	Allowed bool
}

// Find looks an id up.
func (l Listing) Find(id ID) (Named, bool) {
	i := slices.IndexFunc(l.All, func(n Named) bool { return n.ID == id })
	if i < 0 {
		return Named{}, false
	}
	return l.All[i], true
}

// OfType returns the fields of one type.
func (l Listing) OfType(dataType string) []Named {
	return l.where(func(n Named) bool { return n.Type == dataType })
}

// Inbox returns the inbox tags.
func (l Listing) Inbox() []Named { return l.where(func(n Named) bool { return n.Inbox }) }

func (l Listing) where(keep func(Named) bool) (kept []Named) {
	for _, n := range l.All {
		if keep(n) {
			kept = append(kept, n)
		}
	}
	return kept
}

func (l Listing) sortByName() {
	// Taken apart, an umlaut sorts beside its vowel. A collator would add a megabyte to the binary.
	key := func(n Named) string { return norm.NFD.String(strings.ToLower(n.Name)) }
	slices.SortStableFunc(l.All, func(a, b Named) int { return strings.Compare(key(a), key(b)) })
}

// list fetches the tags, fields or correspondents with these ids, or without ids all.
func (c client) list(ctx context.Context, resource string, ids ...ID) (Listing, error) {
	query := url.Values{"page_size": {strconv.Itoa(maxListed)}}
	setIDs(query, "id__in", ids)
	listing := Listing{Allowed: true}
	keep := func(n Named) error {
		if n.ID <= 0 {
			return errNotPaperless
		}
		if len(listing.All) == maxListed {
			return fault.Field("url", "paperless.long_list", strconv.Itoa(maxListed))
		}
		n.Name, n.Type = clip(n.Name), clip(n.Type)
		listing.All = append(listing.All, n)
		return nil
	}
	var size int
	// Behind a proxy "next" often names another origin, so it only says that there is more.
	for number := 1; number <= maxPages; number++ {
		query.Set("page", strconv.Itoa(number))
		reply := c.get(ctx, resource, query)
		if forbidden(reply) {
			return Listing{}, nil
		}
		size += len(reply.Body)
		if size > maxReply {
			return Listing{}, errTooLarge
		}
		page, err := decodePage(reply, keep)
		if err != nil || !page.more {
			return listing, err
		}
	}
	return Listing{}, fault.Field("url", "paperless.endless_list")
}

func idsOf(all []Named) []ID {
	ids := make([]ID, len(all))
	for i, n := range all {
		ids[i] = n.ID
	}
	return ids
}
