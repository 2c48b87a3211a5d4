package web

import (
	"errors"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/notice"
	"zaehlwerk/views"
)

// adminsPages show a topic's "!" to admins, for everyone.
var adminsPages = map[notice.Topic]string{
	notice.Webhooks:       views.AllWebhooksPath,
	notice.EventWebhooks:  views.EventWebhooksPath,
	notice.TargetRequests: views.AllWebhooksPath,
	notice.SourceRequests: views.PlacesPath,
	notice.Mail:           views.UsersPath,
	notice.Backup:         views.UpkeepPath,
}

// attention returns the paths of the pages that show a "!".
func (v *visit) attention(groups []account.User) (map[string]bool, error) {
	marked := map[string]bool{}
	err := errors.Join(v.markStaleSources(marked, v.user.ID, 0), v.markWebhooks(marked, v.user.ID, 0))
	for _, group := range groups {
		id := group.ID
		err = errors.Join(err, v.markStaleSources(marked, id, id), v.markWebhooks(marked, id, id),
			v.markEndedKeys(marked, id))
	}
	if err != nil || !v.user.Admin {
		return marked, err
	}
	report, err := v.Notices.Attention(v.DB, notice.Everyone)
	for topic, path := range adminsPages {
		marked[path] = marked[path] || report.Raises(topic)
	}
	return marked, err
}

// markWebhooks marks the pages that list an account's webhooks in trouble.
func (v *visit) markWebhooks(marked map[string]bool, owner, group db.ID) error {
	trouble, err := v.Webhooks.Trouble(v.DB, owner)
	if err != nil || trouble.Count == 0 {
		return err
	}
	webhooks, err := v.Webhooks.Of(owner)
	for _, w := range webhooks {
		if w.Troubled {
			markPage(marked, group, listOf(w))
		}
	}
	return err
}

func (v *visit) markEndedKeys(marked map[string]bool, group db.ID) error {
	ended, err := account.EndedKeys(v.DB, group)
	if len(ended) > 0 {
		markPage(marked, group, views.ProfilePath)
	}
	return err
}

// markPage marks a page of the profile, or that page of a group.
func markPage(marked map[string]bool, group db.ID, path string) {
	marked[views.PathFor(group, path)] = true
	if group != 0 { // the way to a group leads through the profile
		marked[views.ProfilePath] = true
	}
}

// markStaleSources marks the page that explains why an account's numbers are old: its sources if one of
// them is stale or the numbers are a guess, and a group's own page, which names the member, if a member's source is.
func (v *visit) markStaleSources(marked map[string]bool, owner, group db.ID) error {
	guessed, err := v.Sources.GuessedSince(v.DB, owner)
	if err != nil {
		return err
	}
	if !guessed.IsZero() {
		markPage(marked, group, views.SourcesPath)
	}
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
