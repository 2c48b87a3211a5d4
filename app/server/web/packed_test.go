package web_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"testing"

	. "zaehlwerk/app/apptest"
)

var assetPath = regexp.MustCompile(`/static/app\.\w+\.(css|js)`)

func TestAFirstVisitToAFullOverviewTakesAtMost40KB(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		ben, random := w.User("ben"), rand.New(rand.NewPCG(19, 40))
		for i := range 60 { // a page of 50, and the fold of the later ones
			kind := map[bool]string{true: "aufgabe", false: "frist"}[i < 50]
			ben.Do("POST ich/eintraege", fmt.Sprintf(`{"art":%q,"titel":"Rechnung %x vom %x","faellig":"2027-03-%d"}`,
				kind, random.Uint64(), random.Uint32(), 1+i%28)).Want(201)
		}
		b := ben.Browser()
		paths := append(assetPath.FindAllString(b.Get("/").Want(200, "Later").Body, -1), "/")
		Equal(t, "style, script and page", len(paths), 3)

		b.Header = append(b.Header, "Accept-Encoding", "gzip, deflate") // which keeps the client from unpacking
		total := 0
		for _, path := range paths {
			reply := b.Get(path).Want(200)
			Equal(t, "the encoding of "+path, reply.Header.Get("Content-Encoding"), "gzip")
			t.Logf("%s: %d bytes", path, len(reply.Body))
			total += len(reply.Body)
		}
		if total > 40_000 {
			t.Errorf("a first visit takes %d bytes", total)
		}
	})
}

func TestAClientThatTakesNoGzipGetsThePlainOverview(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		b := w.User("ben").Browser()
		b.Header = append(b.Header, "Accept-Encoding", "identity")
		b.Get("/").Want(200, "Nothing open")
	})
}
