package receiver

import (
	"context"
	"encoding/json"
	"mime"
	"net/http"
	"strconv"

	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/reminder"
	"zaehlwerk/app/transport/outbound"
)

// Ntfy is the name of the kind that tells a phone.
const Ntfy = "ntfy"

// ntfyReplyLimit is ample for a confirmation, which repeats the message.
const ntfyReplyLimit = 16 << 10

// ntfy tells a phone what its wishes ask for, in words.
type ntfy struct {
	reminder.Wishes
	access
}

// WishesOf returns what a phone is to be told, and false for any other kind.
func WishesOf(kind Kind) (reminder.Wishes, bool) {
	phone, ok := kind.(*ntfy)
	if !ok {
		return reminder.Wishes{}, false
	}
	return phone.Wishes, true
}

// KindOf returns the "art" of the message that carries a speech.
func KindOf(speech reminder.Speech) MessageKind {
	switch {
	case len(speech.Notices) > 0:
		return Notice
	case !speech.Summary.IsEmpty():
		return Summary
	}
	return Changed
}

func speechOf(message Message) reminder.Speech {
	speech := message.Speech
	speech.Totals = message.Counters.Numbers // all that a probe has to say
	return speech
}

// Sent is what the history shows of a delivery: the words for a phone, and the message for any other kind.
func Sent(kind Kind, d Delivery) string {
	if _, isPhone := WishesOf(kind); isPhone {
		return speechOf(d.Message).In(d.Language)
	}
	return d.Message.Body
}

func (*ntfy) Traits() Traits {
	return Traits{
		Name: Ntfy, Example: "https://ntfy.sh",
		TimingOnly: true, Refresh: RefreshRefused, Address: ntfyAddress, Unnamed: lacksTopic,
	}
}

func (n *ntfy) Check(Owner) error { return n.Wishes.Check() }

func (*ntfy) Deliver(ctx context.Context, d Delivery) outbound.Outcome {
	speech := speechOf(d.Message)
	title, tag := "Zählwerk", "mailbox_with_mail"
	if d.Message.Kind == Probe {
		title = d.say("ntfy.probe_title")
	}
	if d.Message.Kind == Summary {
		title, tag = d.say("ntfy.summary_title"), "calendar"
	}
	if speech.Totals.Overdue > 0 || d.Message.Kind == Notice {
		tag = "warning"
	}
	topic := topicAt(d.location())
	request := d.request(http.MethodPost, topic.address(), plainText, []byte(speech.In(d.Language)))
	request.WholeReply = ntfyReplyLimit
	request.Header.Set("Title", mime.BEncoding.Encode("utf-8", title))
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
	case outcome.Status == http.StatusTooManyRequests:
		outcome.Cause = i18n.M("ntfy.too_many")
	case outcome.Status/100 == 2 && !confirms(outcome.Body, topic.name):
		outcome.Cause = i18n.M("ntfy.unconfirmed", strconv.Itoa(outcome.Status))
	}
	return outcome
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
