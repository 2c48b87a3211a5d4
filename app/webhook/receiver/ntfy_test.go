package receiver_test

import (
	"io"
	"mime"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
)

func TestOnlyNtfysOwnConfirmationIsASuccess(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben")
		phone := ben.Phone("")
		for _, reply := range []string{
			"", "<!doctype html><title>Sign in</title>", `{"ok":true}`, strings.Repeat("<p>Sign in</p>", 5000),
			`{"id":"x","event":"message","topic":"other"}`, `{"id":"x","event":"open","topic":"post"}`,
			`{"event":"message","topic":"post"}`,
		} {
			phone.Answer(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, reply) })
			ben.Do("POST "+phone.Path+"/probe", "").Want(200, "did not confirm").Has("ok", "false", "status", "200")
		}
		phone.Answer(ConfirmAsNtfy)
		ben.Do("POST "+phone.Path+"/probe", "").Has("ok", "true")
	})
}

func TestPastedNtfyAddressesAreUnderstood(t *testing.T) {
	madeUp := regexp.MustCompile(`zaehlwerk-[a-z2-7]{26}`)
	for typed, want := range map[string]string{
		"":                               "/NEW",
		"/app":                           "/NEW",
		"/settings/":                     "/NEW",
		"/account":                       "/NEW",
		"/docs/subscribe/phone/":         "/NEW",
		"/v1/health":                     "/NEW",
		"/post/json":                     "/post",
		"/post/json?poll=1&since=all":    "/post",
		"/post/sse?since=1h&auth=QmFzZQ": "/post?auth=QmFzZQ",
		"/post/ws":                       "/post",
		"/post/publish":                  "/post",
		"/json":                          "/json",
		"/ntfy/post/raw":                 "/ntfy/post",
		"/ntfy/app":                      "/ntfy/NEW",
	} {
		got := orRefusal(tidied("ntfy", "http://ntfy.lan"+typed))
		Equal(t, typed, madeUp.ReplaceAllString(got, "NEW"), "http://ntfy.lan"+want)
		Equal(t, typed+" a second time", orRefusal(tidied("ntfy", got)), got)
	}
	Equal(t, "two topics", orRefusal(tidied("ntfy", "http://ntfy.lan/a,b/json")), "ntfy.topic")
}

func TestTitleAndTagsTellMessagesApart(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		ben := w.User("ben")
		phone := ben.Phone(`"uebersicht":"07:40"`)
		heading := func() string {
			w.Sleep(time.Minute)
			header := phone.One().Header
			title, err := new(mime.WordDecoder).DecodeHeader(header.Get("Title"))
			w.Check(err)
			return title + " " + header.Get("Tags")
		}
		ben.Push(1)
		Equal(t, "news", heading(), "Zählwerk mailbox_with_mail")
		w.Sleep(8 * time.Minute)
		Equal(t, "a summary", heading(), "Zählwerk: Tagesübersicht calendar")
		ben.Do("PUT ich/zahlen/test", `{"ueberfaellig":1}`).Want(200)
		Equal(t, "something overdue", heading(), "Zählwerk warning")
		ben.Do("POST "+phone.Path+"/probe", "").Want(200)
		Equal(t, "a probe", heading(), "Zählwerk (Probe) warning")
	})
}
