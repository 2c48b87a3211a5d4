package paperless

import (
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// The types of custom field that a [Filter] can use.
const (
	Date     = "date"
	Checkbox = "boolean"
)

// Item is a tag or a custom field.
type Item struct {
	ID   ID     `json:"id"`
	Name string `json:"name"`
	// Inbox marks an inbox tag.
	Inbox bool `json:"is_inbox_tag"`
	// Type is a field's type.
	Type string `json:"data_type"`
}

// Listing is the tags or the fields that a token can see.
type Listing struct {
	Items []Item
	// Allowed is false if the token may not list them.
	Allowed bool
}

// Has reports whether the listing holds an id.
func (l Listing) Has(id ID) bool {
	return slices.ContainsFunc(l.Items, func(item Item) bool { return item.ID == id })
}

// OfType returns the fields of one type.
func (l Listing) OfType(dataType string) []Item {
	return l.where(func(item Item) bool { return item.Type == dataType })
}

// Inbox returns the inbox tags.
func (l Listing) Inbox() []Item { return l.where(func(item Item) bool { return item.Inbox }) }

func (l Listing) where(keep func(Item) bool) []Item {
	return slices.DeleteFunc(slices.Clone(l.Items), func(item Item) bool { return !keep(item) })
}

// Account is whose token it is. It is zero if the token may not ask.
type Account struct {
	ID        ID     `json:"id"`
	Name      string `json:"username"`
	Superuser bool   `json:"is_superuser"`
}

// Catalog is what a user can choose from.
type Catalog struct {
	Tags, Fields Listing
	Account      Account
}

// Catalog fetches the tags and fields, each in the order of their names, and the account.
func (c Client) Catalog(ctx context.Context) (catalog Catalog, err error) {
	if catalog.Tags, err = c.listing(ctx, "tags", url.Values{}); err != nil {
		return Catalog{}, err
	}
	if catalog.Fields, err = c.listing(ctx, "custom_fields", url.Values{}); err != nil {
		return Catalog{}, err
	}
	// Taken apart, an umlaut sorts beside its vowel. A collator would add a megabyte to the binary.
	key := func(name string) string { return norm.NFD.String(strings.ToLower(name)) }
	for _, items := range [][]Item{catalog.Tags.Items, catalog.Fields.Items} {
		slices.SortStableFunc(items, func(a, b Item) int { return strings.Compare(key(a.Name), key(b.Name)) })
	}
	catalog.Account, err = c.Account(ctx)
	return catalog, err
}

func (c Client) listing(ctx context.Context, resource string, query url.Values) (l Listing, err error) {
	l.Items, l.Allowed, err = list[Item](ctx, c, resource, query)
	return l, err
}

// Account asks whose token it is. The profile would need no permission, but it has no id.
func (c Client) Account(ctx context.Context) (Account, error) {
	var settings struct {
		User Account `json:"user"`
	}
	switch reply := c.send(ctx, "ui_settings", nil); {
	case forbidden(reply):
	case !reply.OK():
		return Account{}, diagnose(reply)
	case json.Unmarshal(reply.Body, &settings) != nil || settings.User.ID <= 0:
		return Account{}, errNotPaperless
	}
	return settings.User, nil
}
