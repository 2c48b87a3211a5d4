package web_test

import (
	"html"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"testing"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/config"
)

// proxy passes requests on under the app's own Host, as nginx does by default.
func proxy(w *World, strip string) http.Handler {
	target, err := url.Parse(w.Base)
	w.Check(err)
	return http.StripPrefix(strip, &httputil.ReverseProxy{
		Transport: w.Net.Transport(), Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) },
	})
}

var reference = regexp.MustCompile(`(?:href|src|action|data-address)="([^"#]+)`)

func TestNothingLeavesTheSubPath(t *testing.T) {
	const public = "http://nas.lan/haus/zw"
	for name, strip := range map[string]string{"a proxy that strips it": "/haus/zw", "a proxy that keeps it": ""} {
		t.Run(name, func(t *testing.T) {
			Run(t, func(t *testing.T, w *World) {
				w.Net.Serve(public, proxy(w, strip))
				anna := w.Admin("anna")
				anna.Webhook("http://nodered.lan/x")
				anna.Do("POST ich/eintraege", `{"art":"post","titel":"Brief"}`).Want(201)
				anna.Do("POST ich/quellen", `{"art":"ordner","pfad":`+strconv.Quote(t.TempDir())+`}`).
					Want(201, public+"/api/anstoss/")
				w.Check(w.App.Accounts.ResetPassword("anna", anna.User, Password))
				b := w.Browser()
				b.Base = public
				Equal(t, "redirect", b.Get("/profil/").URL, public+"/anmelden?weiter=%2Fprofil")
				signedIn := b.Post("/anmelden", "name", "anna", "passwort", Password, "weiter", "/profil").Want(200)
				Equal(t, "after signing in", signedIn.URL, public+"/profil")
				outside := &url.URL{Scheme: "http", Host: "nas.lan", Path: "/haus/"}
				Equal(t, "cookies outside", len(b.Jar.Cookies(outside)), 0)

				seen := map[string]bool{"": true}
				for queue := []string{""}; len(queue) > 0; queue = queue[1:] {
					for _, match := range reference.FindAllStringSubmatch(b.Get(queue[0]).Want(200).Body, -1) {
						path, inside := strings.CutPrefix(html.UnescapeString(match[1]), "/haus/zw")
						if !inside && !strings.HasPrefix(path, "https://") && path != "http://nodered.lan" {
							t.Errorf("%s refers to %s", queue[0], match[1])
						} else if inside && !seen[path] && !strings.HasPrefix(match[0], "action") {
							seen[path], queue = true, append(queue, path)
						}
					}
				}
				Equal(t, "the crawl reached the webhook", seen["/profil/benachrichtigungen/1/bearbeiten"], true)
			}, func(f *config.Flags) { f.URL = public + "/" })
		})
	}
}

// secureJar has the rule of browsers that Go's jar lacks: plain http cannot set
// a cookie whose name a Secure one holds.
type secureJar struct {
	http.CookieJar
	secure map[string]bool
}

func (j secureJar) SetCookies(u *url.URL, cookies []*http.Cookie) {
	for _, cookie := range cookies {
		if u.Scheme == "https" || !j.secure[cookie.Name] && !cookie.Secure {
			j.secure[cookie.Name] = cookie.Secure
			j.CookieJar.SetCookies(u, []*http.Cookie{cookie})
		}
	}
}

// endTLS stands in for a proxy that ends TLS.
type endTLS struct{ http.Handler }

func (e endTLS) RoundTrip(r *http.Request) (*http.Response, error) {
	reply := httptest.NewRecorder()
	e.ServeHTTP(reply, r)
	response := reply.Result()
	response.Request = r
	return response, nil
}

func TestSigningInOverHTTPAndHTTPSInEitherOrder(t *testing.T) {
	const plain, secure = "http://zaehlwerk.lan:8420", "https://zaehlwerk.lan"
	for _, order := range [][]string{{plain, secure}, {secure, plain}} {
		Run(t, func(t *testing.T, w *World) {
			w.Check(w.App.Accounts.ResetPassword("anna", w.Admin("anna").User, Password))
			client := &http.Client{Jar: secureJar{w.Browser().Jar, map[string]bool{}}, Transport: endTLS{proxy(w, "")}}
			send := func(method, origin, path, body string) *url.URL {
				request, err := http.NewRequest(method, origin+path, strings.NewReader(body))
				w.Check(err)
				request.Header = http.Header{"Origin": {origin}, "Content-Type": {formType}}
				response, err := client.Do(request)
				w.Check(err)
				w.Check(response.Body.Close())
				return response.Request.URL
			}
			for _, origin := range order {
				landed := send("POST", origin, "/anmelden", "name=anna&passwort="+url.QueryEscape(Password))
				Equal(t, "signed in at", landed.String(), origin+"/")
			}
			for _, origin := range order {
				Equal(t, "still signed in at", send("GET", origin, "/profil", "").String(), origin+"/profil")
			}
			Equal(t, "cookies that plain http gets",
				len(client.Jar.Cookies(&url.URL{Scheme: "http", Host: "zaehlwerk.lan"})), 1)
			Equal(t, "after signing out", send("POST", secure, "/abmelden", "").Path, "/anmelden")
		}, func(f *config.Flags) { f.URL = secure })
	}
}

func TestSigningInLeadsOnlyToOwnPages(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		b := w.User("ben").Browser()
		for _, next := range []string{
			"//example.org", "https://example.org", `/\example.org`, "/\t/example.org", "/../other",
		} {
			Equal(t, next, b.Get("/anmelden?weiter="+url.QueryEscape(next)).URL, w.Base+"/")
		}
	})
}
