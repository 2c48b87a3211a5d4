package paperless

import (
	"context"
	"slices"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/source"
)

var errInboxGone = fault.Field("postTags", "paperless.inbox_gone")

// checkTags finds the inbox tags, and fails if a chosen tag is gone:
// Paperless would count 0 for it, which looks like good news.
func (s *Settings) checkTags(ctx context.Context, c client, next *snapshot) error {
	usesInbox := len(s.MailTags) == 0
	var inbox []ID
	if usesInbox {
		if err := next.findInbox(ctx, c); err != nil {
			return err
		}
		inbox = next.names.inbox
	}
	wanted := slices.Concat(s.tags().ids(), inbox)
	if len(wanted) == 0 {
		wanted = []ID{1} // any id serves to learn whether the token may list tags
	}
	tags, err := c.list(ctx, "tags", wanted...)
	if err != nil {
		return err
	}
	if usesInbox && tags.Allowed {
		next.filter.mailTags = idsOf(tags.Inbox())
	} else if usesInbox {
		next.filter.mailTags, next.filter.anyInbox = inbox, true
	}
	if !tags.Allowed {
		next.memo.TagNames = nil
		return nil
	}
	if err := s.checkChosen(tags, &next.memo); err != nil || !s.Ticking {
		return err
	}
	mail := next.filter.mailTags
	next.filter.belowInbox, err = c.descendants(ctx, mail, without(s.tags().ids(), mail), tags)
	return err
}

// maxNesting is how deep Paperless nests tags.
const maxNesting = 5

// descendants returns those of the candidates that lie below any of the parents. known has the candidates.
func (c client) descendants(ctx context.Context, parents, candidates []ID, known Listing) (below []ID, _ error) {
	for _, id := range candidates {
		tag, _ := known.Find(id)
		for depth := 0; tag.Parent != 0 && depth < maxNesting; depth++ {
			if slices.Contains(parents, tag.Parent) {
				below = append(below, id)
				break
			}
			if _, isKnown := known.Find(tag.Parent); !isKnown {
				more, err := c.list(ctx, "tags", tag.Parent)
				if err != nil {
					return nil, err
				}
				known.All = append(known.All, more.All...)
			}
			tag, _ = known.Find(tag.Parent)
		}
	}
	return below, nil
}

// findInbox lists the tags that may be the account's inbox. Some may be other people's.
func (next *snapshot) findInbox(ctx context.Context, c client) error {
	next.signs.dashboard = c.dashboard(ctx)
	if next.signs.dashboard != nil {
		next.names.inbox = next.signs.dashboard.InboxTags
		return nil
	}
	if next.names.listedAllTags {
		return nil
	}
	all, err := c.list(ctx, "tags")
	next.names.inbox, next.names.listedAllTags = idsOf(all.Inbox()), true
	return err
}

func (s *Settings) checkChosen(tags Listing, m *memo) error {
	names := map[ID]string{}
	for _, list := range s.tagLists() {
		for _, id := range list.refs.ids() {
			tag, exists := tags.Find(id)
			switch {
			case exists:
				names[id] = tag.Name
			case m.TagNames[id] != "":
				return fault.Field(list.field, "paperless.named_tag_gone", input.Excerpt(m.TagNames[id]))
			default:
				return fault.Field(list.field, "paperless.tag_gone", id.String())
			}
		}
	}
	m.TagNames = names
	return nil
}

// checkInbox fails if the account saw an inbox tag and now has none to go by, until its owner confirms that.
func (s *Settings) checkInbox(j source.Job, next *snapshot) error {
	hasMail := slices.ContainsFunc(next.documents, func(d document) bool { return d.mail })
	cannotTell := next.filter.anyInbox && next.signs.dashboard == nil
	switch {
	case len(s.MailTags) > 0:
		next.memo.SawInbox = false
	case len(next.filter.mailTags) > 0:
		next.memo.SawInbox = true
	case hasMail, cannotTell: // by an inbox tag that the account cannot see
	case j.Confirmed:
		next.memo.SawInbox = false
	case next.memo.SawInbox:
		return errInboxGone
	}
	return nil
}
