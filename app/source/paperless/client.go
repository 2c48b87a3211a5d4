// Package paperless counts documents in Paperless-ngx 2.x and 3.x.
//
// Paperless ignores a filter that it does not know or cannot parse, and then
// counts every document. So queries are built from checked ids alone, and a
// read makes sure that its tags exist and that the server knows its filters.
// Only counts, tags and the names of fields are fetched, never a title or a text.
package paperless

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/transport/outbound"
)

const (
	// maxReply has room for the id of every match, which 2.x adds to each list.
	maxReply = 8 << 20
	// pageSize is the most that Paperless allows, so a list is one request.
	pageSize = 100_000
	maxPages = 100
)

// Client asks one Paperless with one token.
type Client struct {
	HTTP *outbound.Client
	// Base is the address without /api and without a final slash.
	Base  string
	Token string
}

// send asks for no API version: 2.x and 3.x share almost none, and the fields
// that matter here are the same in all.
func (c Client) send(ctx context.Context, resource string, query url.Values) outbound.Outcome {
	return c.HTTP.Do(ctx, outbound.Request{
		Method: http.MethodGet, URL: c.Base + "/api/" + resource + "/?" + query.Encode(), WholeReply: maxReply,
		Header: http.Header{"Authorization": {"Token " + c.Token}, "Accept": {"application/json"}},
	})
}

// page is the envelope of every list.
type page[T any] struct {
	Count   *int64  `json:"count"`
	Next    *string `json:"next"`
	Results []T     `json:"results"`
}

func decodePage[T any](reply outbound.Outcome) (p page[T], _ error) {
	if !reply.OK() {
		return p, diagnose(reply)
	}
	if json.Unmarshal(reply.Body, &p) != nil || p.Count == nil || *p.Count < 0 || *p.Count > counter.Max {
		return p, errNotPaperless
	}
	return p, nil
}

// list fetches all tags or fields. allowed is false if the token may not.
func list[T any](ctx context.Context, c Client, resource string, query url.Values) (all []T, allowed bool, _ error) {
	query.Set("page_size", strconv.Itoa(pageSize))
	// Behind a proxy "next" often names another origin, so it only says that there is more.
	for number := 1; number <= maxPages; number++ {
		query.Set("page", strconv.Itoa(number))
		reply := c.send(ctx, resource, query)
		if forbidden(reply) {
			return nil, false, nil
		}
		p, err := decodePage[T](reply)
		if all = append(all, p.Results...); err != nil || p.Next == nil {
			return all, true, err
		}
		if len(all) > pageSize {
			break
		}
	}
	return nil, true, fault.Field("url", "paperless.endless_list")
}

// documents asks how many documents match, for as little else as Paperless allows.
func (c Client) documents(ctx context.Context, query url.Values) outbound.Outcome {
	query.Set("page_size", "1")
	query.Set("fields", "id")
	return c.send(ctx, "documents", query)
}

func countOf(reply outbound.Outcome) (int64, error) {
	p, err := decodePage[struct{}](reply)
	if err != nil {
		return 0, err
	}
	if len(p.Results) > 1 { // page_size was lost on the way, and so was the filter
		return 0, fault.Field("url", "paperless.query_lost")
	}
	return *p.Count, nil
}
