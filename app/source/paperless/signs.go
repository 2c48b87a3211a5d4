package paperless

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"time"
)

const (
	// routineRequests is how many small requests tell that nothing has changed.
	routineRequests = 3
	maxDashboard    = 64 << 10
)

// signs are cheap answers that change when the open documents may have.
type signs struct {
	archive archive
	// dashboard is nil unless the inbox tags come from there.
	dashboard *dashboard
	// counts notice a bulk edit before its background task has run. They take turns.
	counts []count
	turn   int
}

// archive changes with every edit, and whenever a document comes or goes.
type archive struct {
	documents  int64
	lastEdited ID
	lastEdit   time.Time
	version    version
}

func (c client) archive(ctx context.Context) (a archive, _ error) {
	newest := selection{ordering: "-modified", rows: 1, fields: "id,modified"}
	page, err := c.documents(ctx, newest, func(r row) { a.lastEdited, a.lastEdit = r.ID, r.Modified.UTC() })
	a.documents, a.version = page.count, page.version
	return a, err
}

// dashboard changes with the inbox, and when a tag comes or goes.
type dashboard struct {
	Inbox int64 `json:"documents_inbox"`
	Tags  int64 `json:"tag_count"`
	// InboxTags are everyone's for an account with view_global_statistics.
	InboxTags few[ID] `json:"inbox_tags"`
}

// dashboard returns nil if Paperless does not name the inbox tags there, as
// before 2.11.1. Any failure also shows in the requests that follow.
func (c client) dashboard(ctx context.Context) *dashboard {
	var d dashboard
	request := c.request(http.MethodGet, "statistics/")
	request.WholeReply = maxDashboard
	reply := c.http.Do(ctx, request)
	if !reply.OK() || json.Unmarshal(reply.Body, &d) != nil || !hasMember(reply, "inbox_tags") {
		return nil
	}
	slices.Sort(d.InboxTags)
	return &d
}

// count is a query with the number of its matches.
type count struct {
	query   url.Values
	matches int64
}

// hold reports whether Paperless still gives the same answers. It moves the turn on.
func (s *signs) hold(ctx context.Context, c client) (bool, error) {
	now, err := c.archive(ctx)
	if err != nil || now != s.archive {
		return false, err
	}
	left := routineRequests - 1
	if s.dashboard != nil {
		if !reflect.DeepEqual(c.dashboard(ctx), s.dashboard) {
			return false, nil
		}
		left--
	}
	for range min(left, len(s.counts)) {
		s.turn = (s.turn + 1) % len(s.counts)
		matches, err := c.count(ctx, s.counts[s.turn].query)
		if err != nil || matches != s.counts[s.turn].matches {
			return false, err
		}
	}
	return true, nil
}
