//go:build bench

package bench

import (
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"zaehlwerk/e2e/harness"
)

// visitor is signed in to the pages. It follows no redirect, so it stays on the server and times one answer.
type visitor struct {
	b       *testing.B
	base    string
	browser *http.Client
}

func signIn(b *testing.B, base, name string) visitor {
	jar, _ := cookiejar.New(nil)
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	v := visitor{b, base, &http.Client{Jar: jar, CheckRedirect: stay}}
	login := url.Values{"name": {name}, "passwort": {harness.Password}}
	v.read(v.browser.PostForm(base+"/anmelden", login))
	return v
}

// open returns a page's text.
func (v visitor) open(page string) string { return v.read(v.browser.Get(v.base + page)) }

func (v visitor) read(response *http.Response, err error) string {
	harness.Check(v.b, err)
	text, err := io.ReadAll(response.Body)
	harness.Check(v.b, err)
	harness.Check(v.b, response.Body.Close())
	if response.StatusCode >= http.StatusBadRequest || strings.HasPrefix(response.Header.Get("Location"), "/anmelden") {
		v.b.Fatalf("%s: status %d", response.Request.URL, response.StatusCode)
	}
	return string(text)
}

// median is that of a page's times in so many answers.
func (v visitor) median(page string, answers int) time.Duration {
	times := make([]time.Duration, answers)
	for i := range times {
		start := time.Now()
		v.open(page)
		times[i] = time.Since(start)
	}
	return quantile(times, 0.5)
}

var (
	localLink = regexp.MustCompile(`<a [^>]*href="(/[^"#]*)`)
	// anID is a part of an address with a digit in it. The address that a page leads back to varies as much.
	anID = regexp.MustCompile(`[^/?&=]*(\d|%2F)[^/?&=]*`)
)

// pages follows the links from the overview and from further pages, and returns one address of each kind, by the
// kind's name. Addresses that differ only in their ids are of one kind.
func (v visitor) pages(further ...string) map[string]string {
	found := map[string]string{}
	for queue := append([]string{"/"}, further...); len(queue) > 0; queue = queue[1:] {
		kind := anID.ReplaceAllString(queue[0], "…")
		if found[kind] != "" {
			continue
		}
		found[kind] = queue[0]
		for _, link := range localLink.FindAllStringSubmatch(v.open(queue[0]), -1) {
			queue = append(queue, html.UnescapeString(link[1]))
		}
	}
	return found
}

// slowestPage signs in and returns the page whose median of five answers is the longest.
func slowestPage(b *testing.B, base, name string) (slowest string, took time.Duration) {
	v := signIn(b, base, name)
	for _, page := range v.pages() {
		median := v.median(page, 5)
		if median > took {
			slowest, took = page, median
		}
	}
	return slowest, took
}
