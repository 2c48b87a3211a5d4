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
		notice.Sources:  views.SourcesPath,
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
			marked[views.PathFor(group, path)] = true
			if group != 0 { // the way to a group leads through the profile
				marked[views.ProfilePath] = true
			}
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
	for _, group := range groups {
		if err := mark(group.ID, group.ID, ownersPages); err != nil {
			return marked, err
		}
	}
	if !v.user.Admin {
		return marked, nil
	}
	return marked, mark(notice.Everyone, 0, adminsPages)
}
