package web

import (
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
		notice.Webhooks:      views.AllWebhooksPath,
		notice.EventWebhooks: views.EventWebhooksPath,
		notice.Backup:        views.UpkeepPath,
	}
)

// attention returns the paths of the pages that show a "!".
func (v *visit) attention() (map[string]bool, error) {
	marked := map[string]bool{}
	mark := func(report notice.Report, pages map[notice.Topic]string) {
		for topic, path := range pages {
			marked[path] = marked[path] || report.Raises(topic)
		}
	}
	own, err := v.Notices.Attention(v.DB, v.user.ID)
	mark(own, ownersPages)
	if err != nil || !v.user.Admin {
		return marked, err
	}
	all, err := v.Notices.Attention(v.DB, notice.Everyone)
	mark(all, adminsPages)
	return marked, err
}
