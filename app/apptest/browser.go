package apptest

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"

	"zaehlwerk/app/household/audit"
)

// Password is what [Client.Browser] gives its user.
const Password = "correct horse battery"

// Browser visits the pages as a browser without JavaScript does, in English.
// It keeps cookies and follows redirects.
type Browser struct {
	// Base is put before each path.
	Base string
	// Header is names and values in turn, for each request.
	Header []string
	Jar    http.CookieJar

	world *World
}

// Browser returns a browser that is not signed in.
func (w *World) Browser() *Browser {
	jar, err := cookiejar.New(nil)
	w.Check(err)
	return &Browser{Base: w.Base, Header: []string{"Accept-Language", "en"}, Jar: jar, world: w}
}

// Browser returns a browser that is signed in as the client's user.
func (c *Client) Browser() *Browser {
	c.World.T.Helper()
	c.World.Check(c.World.App.Accounts.ResetPassword(audit.CommandLine, c.User, Password))
	b := c.World.Browser()
	b.Post("/anmelden", "name", c.User.Name, "passwort", Password).Want(http.StatusOK, "Signed in as")
	return b
}

// Get opens a page.
func (b *Browser) Get(path string) Response {
	b.world.T.Helper()
	return b.Send(http.MethodGet, path, "", "")
}

// Post sends a form, its names and values in turn.
func (b *Browser) Post(path string, fields ...string) Response {
	b.world.T.Helper()
	form := url.Values{}
	for i := 0; i < len(fields); i += 2 {
		form.Add(fields[i], fields[i+1])
	}
	return b.Send(http.MethodPost, path, "application/x-www-form-urlencoded", form.Encode())
}

// Send sends any request.
func (b *Browser) Send(method, path, contentType, body string) Response {
	b.world.T.Helper()
	header := []string{"Content-Type", contentType}
	if base, err := url.Parse(b.Base); err == nil && method == http.MethodPost {
		header = append(header, "Origin", base.Scheme+"://"+base.Host)
	}
	return b.world.send(&http.Client{Jar: b.Jar}, method, b.Base+path, body, append(header, b.Header...))
}
