package paperless

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/transport/outbound"
)

// maxReply is the most unpacked bytes of a reply, and of all pages of a list
// together. It has room for the id of every match, which 2.x adds to each page.
const maxReply = 8 << 20

// client asks one Paperless with one token.
type client struct {
	http *outbound.Client
	// base is the address without /api and without a final slash.
	base  string
	token string
}

// request asks for no API version: 2.x and 3.x share almost none, and the
// fields that matter here are the same in all.
func (c client) request(method, path string) outbound.Request {
	return outbound.Request{
		Method: method, URL: c.base + "/api/" + path, WholeReply: maxReply, Gzip: true,
		Header: http.Header{"Authorization": {"Token " + c.token}, "Accept": {"application/json"}},
	}
}

func (c client) get(ctx context.Context, resource string, query url.Values) outbound.Outcome {
	return c.http.Do(ctx, c.request(http.MethodGet, resource+"/?"+query.Encode()))
}

func (c client) post(ctx context.Context, resource string, body json.RawMessage) outbound.Outcome {
	request := c.request(http.MethodPost, resource+"/")
	request.Body = body
	request.Header.Set("Content-Type", "application/json")
	return c.http.Do(ctx, request)
}

// selection is a page of documents: which, in what order, how many and what of each.
type selection struct {
	filter   url.Values
	ordering string
	rows     int
	fields   string
}

// withIDs selects the documents with these ids, of which there must be some.
func withIDs(ids []ID, fields string) selection {
	return selection{filter: url.Values{"id__in": {join(ids, ",")}}, rows: len(ids), fields: fields}
}

func (c client) documentsRequest(s selection) outbound.Request {
	query := url.Values{"page_size": {strconv.Itoa(s.rows)}, "fields": {s.fields}}
	maps.Copy(query, s.filter)
	if s.ordering != "" {
		query.Set("ordering", s.ordering)
	}
	return c.request(http.MethodGet, "documents/?"+query.Encode())
}

func (c client) selectDocuments(ctx context.Context, s selection) outbound.Outcome {
	return c.http.Do(ctx, c.documentsRequest(s))
}

// documents visits the selected documents. It returns how many match, on the page and beyond it.
func (c client) documents(ctx context.Context, s selection, visit func(row)) (envelope, error) {
	var rows int
	return decodePage(c.selectDocuments(ctx, s), func(r row) error {
		rows++
		if rows > s.rows { // page_size was lost on the way, and so was the filter
			return errQueryLost
		}
		if r.ID <= 0 {
			return errNotPaperless
		}
		visit(r)
		return nil
	})
}

// countOnly is the least that Paperless lets one ask for.
func countOnly(filter url.Values) selection { return selection{filter: filter, rows: 1, fields: "id"} }

func (c client) count(ctx context.Context, filter url.Values) (int64, error) {
	page, err := c.documents(ctx, countOnly(filter), func(row) {})
	return page.count, err
}

// version is the release that a reply names. It is empty if a proxy has dropped that header.
type version string

// below is false for a version that is not known.
func (v version) below(major, minor int) bool {
	own := make([]int, 2)
	_, err := fmt.Sscanf(string(v), "%d.%d", &own[0], &own[1])
	return err == nil && slices.Compare(own, []int{major, minor}) < 0
}

// checkFieldQueries fails for a Paperless before 2.13, which ignores conditions on fields.
func (c client) checkFieldQueries(ctx context.Context, v version) error {
	if v.below(2, 13) {
		return fault.New(fault.Invalid, "paperless.too_old", input.Excerpt(string(v)))
	}
	if v != "" {
		return nil
	}
	// Only a server that reads the condition refuses a broken one.
	switch reply := c.selectDocuments(ctx, countOnly(url.Values{fieldQuery: {"["}})); {
	case reply.OK():
		return fault.New(fault.Invalid, "paperless.too_old", "< 2.13")
	case reply.Status == http.StatusBadRequest && hasMember(reply, fieldQuery):
		return nil
	default:
		return diagnose(reply)
	}
}
