package paperless

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/counter"
)

// Count reads the four numbers with at most six requests: one for the tags,
// one for each number, and one more if the server does not say its version.
// owner, unless zero, narrows them to one account's documents. Without a
// today, the deadlines are left at 0.
func (c Client) Count(ctx context.Context, filter Filter, owner ID, today calendar.Day) (counter.Numbers, error) {
	tags, err := c.checkedTags(ctx, filter)
	if err != nil {
		return counter.Numbers{}, err
	}
	var numbers counter.Numbers
	var fieldsUnderstood bool
	queries := filter.queries(tags, today)
	for _, name := range counter.Names {
		query, needed := queries[name]
		if !needed {
			continue
		}
		if owner != 0 {
			query.Set("owner__id", owner.String())
		}
		reply := c.documents(ctx, query)
		if *numbers.At(name), err = countOf(reply); err == nil && query.Has(fieldQuery) && !fieldsUnderstood {
			err, fieldsUnderstood = c.checkFieldQueries(ctx, reply.Header.Get(versionHeader)), true
		}
		if err != nil {
			return counter.Numbers{}, err
		}
	}
	return numbers, nil
}

// queries has a query for each number that can be other than 0. A list of no
// tags gets none, since Paperless would take it for "every document".
func (f Filter) queries(tags Listing, today calendar.Day) map[counter.Name]url.Values {
	queries := map[counter.Name]url.Values{}
	mail := f.MailTags
	if len(mail) == 0 {
		mail = idsOf(tags.Inbox())
	}
	if len(mail) > 0 {
		queries[counter.NewMail] = url.Values{"tags__id__in": {join(mail, ",")}}
	} else if !tags.Allowed {
		// This is the second choice, since it also matches other people's private inbox tags.
		queries[counter.NewMail] = url.Values{"is_in_inbox": {"true"}}
	}
	if len(f.ToDoTags) > 0 {
		queries[counter.ToDo] = f.open(f.ToDoTags)
	}
	if f.DueField != 0 && today != "" {
		queries[counter.Upcoming] = f.open(f.DeadlineTags, fmt.Sprintf(`[%d,"range",[%q,%q]]`, f.DueField, today, today.Add(counter.Horizon)))
		queries[counter.Overdue] = f.open(f.DeadlineTags, fmt.Sprintf(`[%d,"lt",%q]`, f.DueField, today))
	}
	return queries
}

// checkedTags lists the tags that a read needs, and fails if one of the
// filter's is gone: Paperless would count 0 for it, which looks like good news.
func (c Client) checkedTags(ctx context.Context, f Filter) (Listing, error) {
	query := url.Values{}
	if len(f.MailTags) > 0 { // else all are needed, since Paperless cannot list just the inbox tags
		setIDs(query, "id__in", slices.Concat(f.MailTags, f.ToDoTags, f.DeadlineTags, f.DoneTags))
	}
	tags, err := c.listing(ctx, "tags", query)
	if err != nil || !tags.Allowed {
		return tags, err
	}
	for _, list := range f.tagLists() {
		for _, id := range *list.ids {
			if !tags.Has(id) {
				return tags, fault.Field(list.field, "paperless.tag_gone", id.String())
			}
		}
	}
	return tags, nil
}

// checkFieldQueries fails for a Paperless before 2.13, which ignores conditions on fields.
func (c Client) checkFieldQueries(ctx context.Context, version string) error {
	var major, minor int
	if _, err := fmt.Sscanf(version, "%d.%d", &major, &minor); err == nil {
		if major < 2 || major == 2 && minor < 13 {
			return fault.New(fault.Invalid, "paperless.too_old", input.Excerpt(version))
		}
		return nil
	}
	// A proxy has dropped the version. Only a server that reads the condition refuses a broken one.
	switch reply := c.documents(ctx, url.Values{fieldQuery: {"["}}); {
	case reply.OK():
		return fault.New(fault.Invalid, "paperless.too_old", "< 2.13")
	case reply.Status == http.StatusBadRequest && hasMember(reply, fieldQuery):
		return nil
	default:
		return diagnose(reply)
	}
}
