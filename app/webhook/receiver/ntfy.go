package receiver

import (
	"context"
	"encoding/json"
	"mime"
	"net/http"
	"strconv"

	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/transport/outbound"
)

const (
	// ntfyReplyLimit is ample for a confirmation, which repeats the message.
	ntfyReplyLimit = 16 << 10
	// ntfyDailyQuota is the code for "no more messages today", which counts all who share an IP address.
	ntfyDailyQuota = 42908
)

// ntfy tells a phone through a topic, to which the ntfy app subscribes.
type ntfy struct {
	phone
	access
}

func (*ntfy) Traits() Traits {
	return Traits{
		Name: "ntfy", Example: "https://ntfy.sh",
		Phone: true, Refresh: RefreshRefused, Address: ntfyAddress, Unnamed: lacksTopic,
	}
}

func (n *ntfy) Check(Owner) error { return n.Wishes.Check() }

func (*ntfy) Deliver(ctx context.Context, d Delivery) outbound.Outcome {
	speech := speechOf(d.Message)
	tag := "mailbox_with_mail"
	if d.Message.Kind == Summary {
		tag = "calendar"
	}
	if speech.Totals.Overdue > 0 || d.Message.Kind == Notice {
		tag = "warning"
	}
	topic := topicAt(d.location())
	request := d.request(http.MethodPost, topic.address(), plainText, []byte(speech.In(d.Language)))
	request.WholeReply = ntfyReplyLimit
	request.Header.Set("Title", mime.BEncoding.Encode("utf-8", d.heading()))
	request.Header.Set("Tags", tag)
	request.Header.Set("X-Sequence-ID", d.Message.ID) // a repeat then replaces the first on the phone
	if speech.IsUrgent() {
		request.Header.Set("Priority", "4")
	}
	if link := d.Link(speech.Path()); link != "" {
		request.Header.Set("Click", link)
	}
	outcome := d.Client.Do(ctx, request)
	switch {
	case outcome.Status == http.StatusTooManyRequests && errorCode(outcome.Body) == ntfyDailyQuota:
		outcome.Cause, outcome.Refusal = i18n.M("ntfy.daily_quota"), outbound.OverQuota
	case outcome.Status == http.StatusTooManyRequests:
		outcome.Cause = i18n.M("ntfy.too_many")
	case outcome.Status/100 == 2 && !confirms(outcome.Body, topic.name):
		outcome.Cause = i18n.M("ntfy.unconfirmed", strconv.Itoa(outcome.Status))
	}
	return outcome
}

// errorCode is ntfy's own number for a refusal, or zero.
func errorCode(reply []byte) int {
	var refusal struct{ Code int }
	_ = json.Unmarshal(reply, &refusal) // a proxy's reply has none
	return refusal.Code
}

// confirms reports whether a reply is ntfy's own, for that topic. A login page
// answers 200 too, and so does ntfy for /a/b, which it publishes to the topic a.
func confirms(reply []byte, topic string) bool {
	var published struct{ ID, Event, Topic string }
	err := json.Unmarshal(reply, &published)
	return err == nil && published.ID != "" && published.Event == "message" && published.Topic == topic
}

// Handover is the topic to subscribe to. The query stays out: it may hold a login.
func (*ntfy) Handover(t Target) Handover {
	subscription := topicAt(t.location()).subscription()
	return Handover{
		ContentType: plainText, FileName: "zaehlwerk-ntfy.txt",
		Text: subscription.Server + "/" + subscription.Topic + "\n", Subscription: subscription,
	}
}
