package receiver

import (
	"encoding/json"
	"net/http"
	"strconv"
	"time"

	"zaehlwerk/app/counter"
	"zaehlwerk/app/reminder"
	"zaehlwerk/app/transport/outbound"
	"zaehlwerk/app/transport/signature"
	"zaehlwerk/app/transport/webpush"
	"zaehlwerk/app/webhook/mqtt"
)

// Delivery is all that one attempt needs.
type Delivery struct {
	Target
	Client *outbound.Client
	// Brokers holds the connections of MQTT webhooks.
	Brokers *mqtt.Brokers
	Secret  signature.Secret
	Login   Login

	Message Message
	Number  int // the position on the ladder
	At      time.Time
	// StaleSince is since when the numbers may be wrong, or zero.
	StaleSince time.Time
	// Link gives a phone the address of one of our pages, or "" if none is known.
	Link func(path string) string
	// PushKey and WithTitles are set for a device.
	PushKey    webpush.Key
	WithTitles func(reminder.Speech) reminder.Titled
}

// request makes an HTTP request with the login, signed over the body that it carries.
func (d Delivery) request(method, url, contentType string, body []byte) outbound.Request {
	// A literal keeps the names' spelling, which some receivers compare exactly.
	header := http.Header{
		"X-DMS-Signatur": {signature.DMS(d.Secret, d.At, body)},
		"X-DMS-Zeit":     {signature.Seconds(d.At)},
		"X-DMS-Ereignis": {d.Message.ID},
		"X-DMS-Art":      {string(d.Message.Kind)},
		"X-DMS-Versuch":  {strconv.Itoa(d.Number)},
		"X-DMS-Webhook":  {d.WebhookID},
	}
	if !d.StaleSince.IsZero() {
		header["X-DMS-Veraltet"] = []string{signature.Seconds(d.StaleSince)}
	}
	signature.AddStandard(header, d.Message.ID, d.At, body, d.Secret)
	if contentType != "" {
		header.Set("Content-Type", contentType)
	}
	if authorization := d.Login.authorization(); authorization != "" {
		header.Set("Authorization", authorization)
	}
	return outbound.Request{Method: method, URL: url, Header: header, Body: body}
}

// signedPost is the request that carries the message as it is.
func (d Delivery) signedPost() outbound.Request {
	return d.request(http.MethodPost, d.URL, "application/json", []byte(d.Message.Body))
}

// get is the request that carries numbers in its query.
func (d Delivery) get(url string) outbound.Request {
	request := d.request(http.MethodGet, url, "", nil)
	request.PrivateQuery = true
	return request
}

// data is the message's "daten" alone.
func (d Delivery) data() []byte {
	data, _ := json.Marshal(d.Message.Counters) // strings and numbers always marshal
	return data
}

// number spells one of the message's numbers.
func (d Delivery) number(name counter.Name) string {
	return strconv.FormatInt(d.Message.Counters.Get(name), 10)
}
