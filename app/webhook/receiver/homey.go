package receiver

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/transport/outbound"
)

// homey starts a flow through a Logic webhook. All that the flow sees is the
// query's "tag".
type homey struct {
	access
	Counter counter.Name `json:"zaehler" preset:"neuePost" field:"null" jsonschema:"the one number that homey carries"`
}

func (*homey) Traits() Traits {
	return Traits{
		Name: "homey", Example: "http://192.168.1.50/webhook?event=zaehlwerk",
		AlwaysAnswers: true, Address: homeyAddress,
	}
}

// homeyAddress drops the tag that Homey's own examples end in.
func homeyAddress(address outbound.Address) (outbound.Address, error) {
	address = withPath(address, segmentsOf(address.URL))
	pairs := slices.DeleteFunc(strings.Split(address.URL.RawQuery, "&"), func(pair string) bool {
		parsed, _ := url.ParseQuery(pair) // what cannot be read is no tag
		return pair == "" || parsed.Has("tag")
	})
	address.URL.RawQuery = strings.Join(pairs, "&")
	if homeyEvent(address.URL) == "" {
		return address, fault.Field("url", "homey.no_event")
	}
	return address, nil
}

// homeyEvent finds the event's name: newer models have it in the query, older
// ones and the cloud at the end of the path.
func homeyEvent(u url.URL) string {
	last := u.Path[strings.LastIndex(u.Path, "/")+1:]
	onlyTheHomeysID := strings.HasSuffix(u.Hostname(), ".homey.app") && len(segmentsOf(u)) == 1
	if last == "webhook" || onlyTheHomeysID {
		last = ""
	}
	return cmp.Or(u.Query().Get("event"), last)
}

func (h *homey) Deliver(ctx context.Context, d Delivery) outbound.Outcome {
	tag := string(d.data())
	if h.Counter != "" {
		tag = d.number(h.Counter)
	}
	u := d.location()
	u.RawQuery = strings.TrimPrefix(u.RawQuery+"&tag="+url.QueryEscape(tag), "&")
	return d.Client.Do(ctx, d.get(u.String()))
}

// Handover names the flow's cards.
func (h *homey) Handover(t Target) Handover {
	cards := t.say("homey.cards_all", homeyEvent(t.location()))
	if h.Counter != "" {
		cards = t.say("homey.cards_one", homeyEvent(t.location()), h.Counter.Label().In(t.Language))
	}
	return Handover{ContentType: plainText, FileName: "zaehlwerk-homey.txt", Text: cards + "\n"}
}
