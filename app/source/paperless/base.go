package paperless

import (
	"cmp"
	"context"
	"net/url"
)

// Pages are the first steps of Paperless's own paths. What comes before one of
// them in a pasted address may be a sub-path.
var Pages = []string{
	"api", "accounts", "admin", "dashboard", "documents", "view", "asn", "attributes", "tags", "correspondents", "documenttypes",
	"storagepaths", "customfields", "savedviews", "workflows", "mail", "trash", "settings", "config", "usersgroups", "tasks", "logs",
}

// Find returns the client with the first of the bases at which Paperless
// answers. There can be several, since /documents is a page and a likely sub-path.
func (c Client) Find(ctx context.Context, bases []string) (Client, error) {
	var first error
	for _, c.Base = range bases {
		reply := c.documents(ctx, url.Values{"is_in_inbox": {"true"}})
		_, err := countOf(reply)
		if err == nil || reply.Status == 0 || turnedAway(reply) && hasMember(reply, "detail") {
			return c, err
		}
		first = cmp.Or(first, err)
	}
	return c, first
}
