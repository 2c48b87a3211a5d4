package receiver

import (
	"context"
	"crypto/ecdh"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/field"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/transport/outbound"
	"zaehlwerk/app/transport/webpush"
)

// pushLife is how many seconds a message waits for a device that is off. By then there is a new summary.
const pushLife = 24 * 60 * 60

// browser tells one browser through its maker's push service, which cannot read the message.
type browser struct {
	phone
	Titles bool   `json:"titel" preset:"1" jsonschema:"name up to three things; they are encrypted for that browser"`
	P256DH string `json:"p256dh" field:"sealed" jsonschema:"the subscription's public key; never shown again"`
	Auth   string `json:"auth" field:"sealed" jsonschema:"the subscription's secret; never shown again"`
}

// ThisDevice returns the kind that a browser subscribes with, as a new form shows it.
func ThisDevice() Kind { return field.Preselect(field.Defaults(&browser{})) }

func (*browser) Traits() Traits {
	return Traits{Name: "browser", Phone: true, Device: true, Refresh: RefreshRefused}
}

// Access is empty, since the instance's key takes the place of a login.
func (*browser) Access() *Login { return new(Login) }

// Check leaves the keys alone if none is given, as in an edit that keeps the stored ones.
func (b *browser) Check(Owner) error {
	if b.P256DH+b.Auth != "" {
		if _, err := b.keys(); err != nil {
			return err
		}
	}
	return b.Wishes.Check()
}

func (b *browser) keys() (webpush.Browser, error) {
	public, err := ecdh.P256().NewPublicKey(fromBase64(b.P256DH))
	if err != nil {
		return webpush.Browser{}, fault.Field("p256dh", "browser.bad_key")
	}
	auth := fromBase64(b.Auth)
	if len(auth) != webpush.AuthSize {
		return webpush.Browser{}, fault.Field("auth", "browser.bad_key")
	}
	return webpush.Browser{Public: public, Auth: auth}, nil
}

var toURLAlphabet = strings.NewReplacer("+", "-", "/", "_", "=", "")

// fromBase64 reads either alphabet, padded or not. It gives nothing for other text.
func fromBase64(text string) []byte {
	raw, err := base64.RawURLEncoding.DecodeString(toURLAlphabet.Replace(input.Unquote(text)))
	if err != nil {
		return nil
	}
	return raw
}

func (b *browser) Deliver(ctx context.Context, d Delivery) outbound.Outcome {
	request, err := b.request(d)
	if err != nil {
		return outbound.Outcome{Cause: fault.Of(err).Message}
	}
	outcome := d.Client.Do(ctx, request)
	switch outcome.Status {
	case http.StatusNotFound, http.StatusGone:
		outcome.Cause, outcome.Refusal = i18n.M("browser.gone"), outbound.Gone
	case http.StatusUnauthorized, http.StatusForbidden:
		outcome.Cause = i18n.M("browser.denied", strconv.Itoa(outcome.Status))
	case http.StatusTooManyRequests:
		outcome.Cause = i18n.M("browser.too_many")
	}
	return outcome
}

func (b *browser) request(d Delivery) (outbound.Request, error) {
	keys, err := b.keys()
	if err != nil {
		return outbound.Request{}, err
	}
	body, err := keys.Encrypt(b.notification(d))
	if err != nil {
		return outbound.Request{}, err
	}
	service := d.location()
	authorization, err := d.PushKey.Authorization(service.Scheme+"://"+service.Host, contact(d.Link("/")), d.At)
	if err != nil {
		return outbound.Request{}, err
	}
	request := d.request(http.MethodPost, d.URL, "application/octet-stream", body)
	request.Header.Set("Authorization", authorization)
	request.Header.Set("Content-Encoding", "aes128gcm")
	request.Header["TTL"] = []string{strconv.Itoa(pushLife)}
	request.Header.Set("Topic", strings.ReplaceAll(d.Message.ID, "-", "")) // a repeat replaces one that still waits
	request.Header.Set("Urgency", "normal")
	if d.Message.Speech.IsUrgent() {
		request.Header.Set("Urgency", "high")
	}
	return request, nil
}

// notification is a declarative push, which Safari shows by itself, and the service worker in other browsers.
func (b *browser) notification(d Delivery) []byte {
	type notification struct {
		Title    string        `json:"title"`
		Body     string        `json:"body"`
		Navigate string        `json:"navigate"`
		Language i18n.Language `json:"lang"`
		Tag      string        `json:"tag"`
	}
	speech := speechOf(d.Message)
	body, path := speech.In(d.Language), speech.Path()
	if b.Titles {
		titled := d.WithTitles(speech)
		body, path = titled.In(d.Language), titled.Path()
	}
	message, _ := json.Marshal(struct { // strings and numbers always marshal
		Version      int          `json:"web_push"`
		Notification notification `json:"notification"`
	}{8030, notification{d.heading(), input.Cut(body, maxBody), d.Link(path), d.Language, d.Message.ID}})
	return message
}

// maxBody is more characters than a lock screen shows, and few enough for one push however JSON spells them.
const maxBody = 500

// contact is who the push service is told sends. Apple refuses an address that only
// the home network knows, so a server without a public one names the domain for examples.
func contact(site string) string {
	address, err := url.Parse(site)
	if err != nil || address.Scheme != "https" || (outbound.Home{}).HasHost(address.Hostname()) {
		return "https://example.org"
	}
	return "https://" + address.Host
}

// Handover is empty: the browser has subscribed by itself.
func (*browser) Handover(Target) Handover { return Handover{} }
