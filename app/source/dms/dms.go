// Package dms is the kind of source that reads another server's counter endpoint.
package dms

import (
	"context"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/field"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/source"
	"zaehlwerk/app/transport/outbound"
)

// Kind is "dms".
var Kind = source.Kind{Name: "dms", New: func() source.Settings { return new(Settings) }}

// Settings are the kind's fields.
type Settings struct {
	URL   string `json:"url"`
	Token string `json:"token" field:"sealed"`
	source.Sleeper
}

const (
	endpoint = "/api/v1/ich/zaehler"
	maxReply = 64 << 10
	// maxParts keeps the header that passes them on small enough for a proxy.
	maxParts = 100
)

// ownPaths are how an address goes on after the sub-path: into the endpoint, or to a page of Zählwerk.
var ownPaths = [][]string{{"api", "v1"}, {"profil"}, {"werkbank"}, {"anmelden"}}

// Locate cuts a pasted address off after its sub-path.
func (s *Settings) Locate() (string, error) {
	origin, steps, err := source.ParseServer(s.URL)
	if err != nil {
		return "", err
	}
	for i := range steps {
		rest := steps[i:]
		isOwn := func(own []string) bool { return len(rest) >= len(own) && slices.Equal(rest[:len(own)], own) }
		if slices.ContainsFunc(ownPaths, isOwn) || slices.Equal(rest, []string{"api"}) {
			steps = steps[:i]
			break
		}
	}
	s.URL = source.JoinServer(origin, steps)
	return origin, nil
}

// Read takes the server's numbers, and what it says of them.
func (s *Settings) Read(ctx context.Context, j source.Job) (found source.Reading, err error) {
	reply := j.Client.Do(ctx, outbound.Request{
		Method: http.MethodGet, URL: s.URL + endpoint, WholeReply: maxReply,
		Header: http.Header{"Authorization": {"Bearer " + s.Token}, "Accept": {"application/json"}},
	})
	switch {
	case reply.Header.Get(source.InstanceHeader) == j.Instance:
		return found, fault.Field("url", "source.dms.itself")
	case reply.Status == http.StatusUnauthorized, reply.Status == http.StatusForbidden:
		return found, fault.Field("token", "source.dms.wrong_token", strconv.Itoa(reply.Status))
	case !reply.OK():
		return found, fault.At("url", reply.Cause)
	}
	found.Parts, err = partsIn(reply.Header, j.OwnParts)
	if err != nil {
		return found, err
	}
	found.Stale = staleSince(reply.Header)
	found.Numbers, err = numbersIn(reply.Body)
	return found, err
}

// numbersIn takes a missing number for 0, but not a null: that is a number which the server could not get.
func numbersIn(body []byte) (counter.Numbers, error) {
	var members struct {
		NewMail  json.RawMessage `json:"neuePost"`
		ToDo     json.RawMessage `json:"zuErledigen"`
		Upcoming json.RawMessage `json:"anstehend"`
		Overdue  json.RawMessage `json:"ueberfaellig"`
	}
	noNumbers := fault.Field("url", "source.dms.no_numbers")
	// A PHP script may lead with a byte order mark.
	if json.Unmarshal([]byte(input.Trim(string(body))), &members) != nil {
		return counter.Numbers{}, noNumbers
	}
	var given [4]*float64
	for i, member := range []json.RawMessage{members.NewMail, members.ToDo, members.Upcoming, members.Overdue} {
		if member == nil {
			continue
		}
		number, ok := field.Number(member)
		if !ok {
			return counter.Numbers{}, fault.Field("url", "source.dms.bad_number", string(counter.Names[i]))
		}
		given[i] = &number
	}
	partial := counter.Partial{NewMail: given[0], ToDo: given[1], Upcoming: given[2], Overdue: given[3]}
	if partial == (counter.Partial{}) {
		return counter.Numbers{}, noNumbers
	}
	numbers, err := partial.Over(counter.Numbers{})
	if err != nil {
		return counter.Numbers{}, fault.Field("url", "source.dms.bad_number", fault.Of(err).Field)
	}
	return numbers, nil
}

var partID = regexp.MustCompile(`^[\w-]{1,64}$`)

func partsIn(header http.Header, own []string) ([]string, error) {
	parts := input.List(strings.Join(header.Values(source.PartsHeader), ","))
	parts = slices.DeleteFunc(parts, func(id string) bool { return !partID.MatchString(id) })
	slices.Sort(parts)
	parts = slices.Compact(parts)
	if slices.ContainsFunc(parts, func(id string) bool { return slices.Contains(own, id) }) {
		return nil, fault.Field("url", "source.dms.circle")
	}
	if len(parts) > maxParts {
		return nil, fault.Field("url", "source.dms.too_many_parts", strconv.Itoa(maxParts))
	}
	return parts, nil
}

// staleSince gives a time far ahead for a header that cannot be read. Such a time counts as "from now on".
func staleSince(header http.Header) time.Time {
	const year9999 = 253_370_764_800
	text := input.Trim(header.Get(source.StaleHeader))
	if text == "" {
		return time.Time{}
	}
	seconds, err := strconv.ParseInt(text, 10, 64)
	if err != nil || seconds <= 0 {
		seconds = year9999
	}
	return time.Unix(min(seconds, year9999), 0)
}
