package paperless

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"zaehlwerk/app/base/calendar"
)

const (
	// routineRequests is how many requests of one row tell that nothing has changed.
	routineRequests = 3
	maxDashboard    = 64 << 10
)

// A sign is a query with the number of documents that it should match. Asking for its most recently edited match
// is cheap, and tells two things: whether a document was edited, and whether the number is still right. The
// number also gives away what moves no document's time: the trash, the end of a share, and a bulk edit that
// Paperless's worker has not got to yet.
type sign struct {
	// query is nil if the source has no use for this sign.
	query   url.Values
	matches int64
	has     func(document) bool
	// closedToo is true if documents match that are not open, and so not held.
	closedToo bool
}

// signs tell cheaply whether a snapshot still holds.
type signs struct {
	// archive matches every document.
	archive sign
	// Between them, these two match nearly every document too, and so take the archive's place in a routine read.
	// The first changes when a date leaves or enters the past, the second when it leaves or enters the lead time.
	notOverdue, due sign
	inbox, toDo     sign
	// dashboard is nil unless the inbox tags come from there.
	dashboard *dashboard
	// asked counts the questions that did not fit into each routine read, and so are asked one after the other.
	asked int
}

// follow corrects the numbers for a document that has changed. old is nil if it was not held.
func (s *signs) follow(old *document, now document, isNew bool) {
	for _, sign := range []*sign{&s.archive, &s.notOverdue, &s.due, &s.inbox, &s.toDo} {
		if sign.query == nil {
			continue
		}
		// Nothing is held of a closed document, so this assumes that it matched before as it
		// does now. If that is wrong, the number will be off, and all documents are listed.
		had := old != nil && sign.has(*old) || old == nil && !isNew && sign.closedToo && sign.has(now)
		switch has := sign.has(now); {
		case has && !had:
			sign.matches++
		case had && !has:
			sign.matches--
		}
	}
}

// answer is what Paperless says to a sign's query.
type answer struct {
	envelope
	lastEdit time.Time
}

func (c client) ask(ctx context.Context, query url.Values) (a answer, err error) {
	newest := selection{filter: query, ordering: "-modified", rows: 1, fields: "id,modified"}
	a.envelope, err = c.documents(ctx, newest, func(r row) { a.lastEdit = r.Modified.UTC() })
	return a, err
}

// watchDates sets up the signs for dates. It comes before the listing, so that a change during that shows in them.
func (s *signs) watchDates(ctx context.Context, c client, f filter, today calendar.Day, lead int) (err error) {
	if f.dueField == 0 || today == "" {
		return nil
	}
	s.due = sign{
		query: f.deadlines(firstDay, today.Add(lead)),
		has:   func(d document) bool { return d.due != "" && d.due <= today.Add(lead) },
	}
	s.notOverdue = sign{
		query: url.Values{fieldQuery: {fmt.Sprintf(`["NOT",[%d,"lt",%q]]`, f.dueField, today)}}, closedToo: true,
		has: func(d document) bool { return d.date == "" || d.date >= today },
	}
	s.notOverdue.matches, err = c.count(ctx, s.notOverdue.query)
	return err
}

// watchListed completes the signs with what a listing has found.
func (s *signs) watchListed(f filter, open *collector) {
	s.inbox = sign{query: f.mail(), has: func(d document) bool { return d.mail }, matches: open.beyond.NewMail}
	s.toDo = sign{query: f.toDos(), has: func(d document) bool { return d.toDo }, matches: open.beyond.ToDo}
	s.due.matches = open.beyond.Overdue + open.beyond.Upcoming
	for _, sign := range []*sign{&s.inbox, &s.toDo, &s.due} {
		for _, d := range open.held {
			if sign.query != nil && sign.has(d) {
				sign.matches++
			}
		}
	}
	if s.dashboard != nil {
		s.dashboard.countsInbox = f.owner == 0 && !f.anyInbox && s.dashboard.Inbox == s.inbox.matches
	}
}

// routine returns the signs that this routine read asks for. A nil one stands for the dashboard.
func (s *signs) routine() []*sign {
	always := []*sign{&s.archive}
	if s.due.query != nil {
		always = []*sign{&s.notOverdue, &s.due}
	}
	var others []*sign
	if s.dashboard != nil {
		others = append(others, nil)
	}
	if s.inbox.query != nil && (s.dashboard == nil || !s.dashboard.countsInbox) {
		others = append(others, &s.inbox)
	}
	if s.toDo.query != nil {
		others = append(others, &s.toDo)
	}
	for range min(routineRequests-len(always), len(others)) {
		always = append(always, others[s.asked%len(others)])
		s.asked++
	}
	return always
}

// dashboard changes with the inbox, and when a tag comes or goes.
type dashboard struct {
	Inbox int64 `json:"documents_inbox"`
	Tags  int64 `json:"tag_count"`
	// InboxTags are everyone's for an account with view_global_statistics.
	InboxTags few[ID] `json:"inbox_tags"`
	// countsInbox is true if its inbox is the source's, so that it can stand in for that sign.
	countsInbox bool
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

func (s *signs) dashboardHolds(now *dashboard) bool {
	return now != nil && now.Tags == s.dashboard.Tags && slices.Equal(now.InboxTags, s.dashboard.InboxTags) &&
		(!s.dashboard.countsInbox || now.Inbox == s.inbox.matches)
}
