package apptest

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/transport/signature"
)

// Client calls the API with a key, and asks for English.
type Client struct {
	World *World
	User  account.User
	Key   string
}

// Admin adds an admin and returns their client, with a werkbank key.
func (w *World) Admin(name string) *Client { return w.add(name, true).WithLevel("werkbank") }

// User adds a user and returns their client, with a schreiben key.
func (w *World) User(name string) *Client { return w.add(name, false).WithLevel("schreiben") }

// Anonymous is a client without a key.
func (w *World) Anonymous() *Client { return &Client{World: w} }

func (w *World) add(name string, admin bool) *Client {
	w.T.Helper()
	link, err := w.App.Accounts.Invite(audit.CommandLine, account.Draft{Name: name, Admin: admin})
	w.Check(err)
	return &Client{World: w, User: link.User}
}

// WithLevel returns a client of the same user with a new key.
func (c *Client) WithLevel(level string) *Client {
	c.World.T.Helper()
	key, err := c.World.App.Accounts.CreateKey(audit.CommandLine, c.User, "", level)
	c.World.Check(err)
	return &Client{World: c.World, User: c.User, Key: key}
}

// Do sends a request such as "PUT /api/v1/ich/zahlen/x". A path that does not
// start with a slash is below /api/v1/. header is names and values in turn.
func (c *Client) Do(request, body string, header ...string) Response {
	c.World.T.Helper()
	method, path, _ := strings.Cut(request, " ")
	if !strings.HasPrefix(path, "/") {
		path = "/api/v1/" + path
	}
	header = append([]string{"Accept-Language", "en"}, header...)
	if c.Key != "" {
		header = append([]string{"Authorization", "Bearer " + c.Key}, header...)
	}
	return c.World.send(&http.Client{}, method, c.World.Base+path, body, header)
}

func (w *World) send(client *http.Client, method, url, body string, header []string) Response {
	w.T.Helper()
	request, err := http.NewRequest(method, url, strings.NewReader(body))
	w.Check(err)
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	client.Transport = w.Net.Transport()
	response, err := client.Do(request)
	w.Check(err)
	defer response.Body.Close() //nolint:errcheck // it is only read
	data, err := io.ReadAll(response.Body)
	w.Check(err)
	return Response{
		t: w.T, URL: response.Request.URL.String(), Status: response.StatusCode, Header: response.Header,
		Body: string(data),
	}
}

// Push sets neuePost under the name "test".
func (c *Client) Push(newMail int) {
	c.World.T.Helper()
	c.Do("PUT ich/zahlen/test", fmt.Sprintf(`{"neuePost":%d}`, newMail)).Want(http.StatusOK)
}

// Counters asks the counter endpoint.
func (c *Client) Counters() (counters counter.Counters) {
	c.World.T.Helper()
	c.Do("GET ich/zaehler", "").Want(http.StatusOK).Into(&counters)
	return counters
}

// Hook is a counter webhook that a test has made.
type Hook struct {
	ID string
	// Path is "ich/webhooks/" and the id.
	Path   string
	Secret signature.Secret
}

// Webhook adds a webhook, and lets its first message go out.
func (c *Client) Webhook(url string) Hook {
	c.World.T.Helper()
	return c.WebhookFrom(fmt.Sprintf(`{"name":"Flur","url":%q}`, url))
}

// WebhookFrom is Webhook for a whole JSON body.
func (c *Client) WebhookFrom(body string) Hook {
	c.World.T.Helper()
	created := c.Do("POST ich/webhooks", body).Want(http.StatusCreated)
	c.World.Sleep(0)
	return Hook{
		ID: created.Get("id"), Path: "ich/webhooks/" + created.Get("id"),
		Secret: signature.Secret(created.Get("geheimnis")),
	}
}

// MoveIn adds the admin anna with one webhook, whose first message has arrived
// and whose spacing has passed.
func (w *World) MoveIn() (anna *Client, receiver *Receiver, hook Hook) {
	w.T.Helper()
	anna, receiver = w.Admin("anna"), w.Receiver("http://nodered.lan:1880/zaehler")
	hook = anna.Webhook(receiver.URL)
	receiver.One()
	w.Sleep(time.Minute)
	return anna, receiver, hook
}
