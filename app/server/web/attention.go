package web

import (
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/notice"
	"zaehlwerk/views"
)

// The pages that show a topic's "!": to the owner, and to admins for everyone.
var (
	ownersPages = map[notice.Topic]string{
		notice.Webhooks: views.NotificationsPath,
	}
	adminsPages = map[notice.Topic]string{
		notice.Webhooks:       views.AllWebhooksPath,
		notice.EventWebhooks:  views.EventWebhooksPath,
		notice.TargetRequests: views.AllWebhooksPath,
		notice.SourceRequests: views.PlacesPath,
		notice.Mail:           views.UsersPath,
		notice.Backup:         views.UpkeepPath,
	}
)

// attention returns the paths of the pages that show a "!".
func (v *visit) attention() (map[string]bool, error) {
	marked := map[string]bool{}
	mark := func(owner, group db.ID, pages map[notice.Topic]string) error {
		report, err := v.Notices.Attention(v.DB, owner)
		for topic, path := range pages {
			if !report.Raises(topic) {
				continue
			}
			markPage(marked, group, path)
		}
		return err
	}
	if err := mark(v.user.ID, 0, ownersPages); err != nil {
		return marked, err
	}
	groups, err := account.GroupsOf(v.DB, v.user.ID)
	if err != nil {
		return marked, err
	}
	if err := v.markStaleSources(marked, v.user.ID, 0); err != nil {
		return marked, err
	}
	for _, group := range groups {
		if err := v.markStaleSources(marked, group.ID, group.ID); err != nil {
			return marked, err
		}
		if err := mark(group.ID, group.ID, ownersPages); err != nil {
			return marked, err
		}
	}
	if !v.user.Admin {
		return marked, nil
	}
	return marked, mark(notice.Everyone, 0, adminsPages)
}

// markPage marks a page of the profile, or that page of a group.
func markPage(marked map[string]bool, group db.ID, path string) {
	marked[views.PathFor(group, path)] = true
	if group != 0 { // the way to a group leads through the profile
		marked[views.ProfilePath] = true
	}
}

// markStaleSources marks the page that explains why an account's numbers are old: its sources if
// one of them is stale, and a group's own page, which names the member, if a member's source is.
func (v *visit) markStaleSources(marked map[string]bool, owner, group db.ID) error {
	stale, err := v.Sources.StaleParts(v.DB, owner)
	for part := range stale {
		if part == owner {
			markPage(marked, group, views.SourcesPath)
		} else if group != 0 {
			markPage(marked, group, views.ProfilePath)
		}
	}
	return err
}
