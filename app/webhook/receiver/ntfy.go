package receiver

import (
	"context"
	"mime"
	"net/http"
	"regexp"
	"strings"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/transport/outbound"
)

// ntfy tells a phone. Nobody wants it to ring because a letter was filed.
type ntfy struct{ access }

func (*ntfy) Traits() Traits {
	return Traits{
		Name: "ntfy", Example: "https://ntfy.sh",
		OnlyRises: true, TimingOnly: true, Refresh: RefreshRefused, Address: ntfyAddress, Unnamed: lacksTopic,
	}
}

var ntfyTopic = regexp.MustCompile(`^[\w-]{1,64}$`)

func lacksTopic(address outbound.Address) bool { return len(segmentsOf(address.URL)) == 0 }

// ntfyAddress makes up the topic if the address has none.
func ntfyAddress(address outbound.Address) (outbound.Address, error) {
	segments := segmentsOf(address.URL)
	if lacksTopic(address) {
		segments = []string{unguessable()}
	}
	if !ntfyTopic.MatchString(segments[len(segments)-1]) {
		return address, fault.Field("url", "ntfy.topic")
	}
	return withPath(address, segments), nil
}

func (*ntfy) Deliver(ctx context.Context, d Delivery) outbound.Outcome {
	title, tag := "Zählwerk", "mailbox_with_mail"
	if d.Message.Kind == Probe {
		title = d.say("ntfy.probe_title")
	}
	if d.Message.Counters.Overdue > 0 {
		tag = "warning"
	}
	request := d.request(http.MethodPost, d.URL, plainText, []byte(ntfySentence(d)))
	request.Header.Set("Title", mime.BEncoding.Encode("utf-8", title))
	request.Header.Set("Tags", tag)
	outcome := d.Client.Do(ctx, request)
	if outcome.Status == http.StatusTooManyRequests {
		outcome.Cause = i18n.M("ntfy.too_many")
	}
	return outcome
}

// ntfySentence names the numbers that are not zero.
func ntfySentence(d Delivery) string {
	var parts []string
	for _, name := range counter.Names {
		if d.Message.Counters.Get(name) > 0 {
			parts = append(parts, d.say("ntfy.count."+string(name), d.number(name)))
		}
	}
	switch last := len(parts) - 1; last {
	case -1:
		return d.say("ntfy.nothing")
	case 0:
		return d.say("ntfy.single", parts[0])
	default:
		return d.say("ntfy.several", strings.Join(parts[:last], ", "), parts[last])
	}
}

// Handover is the topic to subscribe to. The query stays out: it may hold a login.
func (*ntfy) Handover(t Target) Handover {
	topic := t.location()
	topic.RawQuery = ""
	return Handover{ContentType: plainText, FileName: "zaehlwerk-ntfy.txt", Text: topic.String() + "\n"}
}
