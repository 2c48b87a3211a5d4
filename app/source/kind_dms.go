package source

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strconv"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/transport/outbound"
)

// DMS is the kind that reads another server's counter endpoint.
const DMS = "dms"

// InstanceHeader carries [Parts.Instance] in the API's replies.
const InstanceHeader = "Zaehlwerk-Instanz"

const (
	counterEndpoint = "/api/v1/ich/zaehler"
	maxCounterReply = 64 << 10
)

var dmsKind = kind{fields: []string{"url", "token"}, locate: locateDMS, read: readDMS}

// ownPaths are how an address goes on after the sub-path: into the endpoint, or to a page of Zählwerk.
var ownPaths = [][]string{{"api", "v1"}, {"profil"}, {"werkbank"}, {"anmelden"}}

func locateDMS(draft Draft, s Settings) (_ Settings, place string, err error) {
	origin, steps, err := parseServer(input.Or(draft.URL, s.URL))
	if err != nil || draft.URL == nil {
		return s, origin, err
	}
	for i := range steps {
		rest := steps[i:]
		isOwn := func(own []string) bool { return len(rest) >= len(own) && slices.Equal(rest[:len(own)], own) }
		if slices.ContainsFunc(ownPaths, isOwn) || slices.Equal(rest, []string{"api"}) {
			steps = steps[:i]
			break
		}
	}
	s.URL = joinServer(origin, steps)
	return s, origin, nil
}

func readDMS(ctx context.Context, j job) (reading, error) {
	reply := j.client.Do(ctx, outbound.Request{
		Method: http.MethodGet, URL: j.URL + counterEndpoint, WholeReply: maxCounterReply,
		Header: http.Header{"Authorization": {"Bearer " + j.token}, "Accept": {"application/json"}},
	})
	switch {
	case reply.Header.Get(InstanceHeader) == j.instance:
		return reading{}, fault.Field("url", "source.dms.itself")
	case reply.Status == http.StatusUnauthorized, reply.Status == http.StatusForbidden:
		return reading{}, fault.Field("token", "source.dms.wrong_token", strconv.Itoa(reply.Status))
	case !reply.OK():
		return reading{}, fault.At("url", reply.Cause)
	}
	var given counter.Partial
	err := json.Unmarshal([]byte(input.Trim(string(reply.Body))), &given) // a PHP script may lead with a byte order mark
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return reading{}, fault.Field("url", "source.dms.bad_number", wrong.Field)
	} else if err != nil || given == (counter.Partial{}) {
		return reading{}, fault.Field("url", "source.dms.no_numbers")
	}
	numbers, err := given.Over(counter.Numbers{})
	if err != nil {
		return reading{}, fault.Field("url", "source.dms.bad_number", fault.Of(err).Field)
	}
	return reading{numbers: numbers}, nil
}
