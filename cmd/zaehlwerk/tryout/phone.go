package tryout

import (
	"io"
	"log"
	"mime"
	"net/http"
	"slices"
	"sync"
	"time"

	"zaehlwerk/app/base/i18n"
	"zaehlwerk/static"
	"zaehlwerk/views"
)

const (
	phoneTopic = "anna"
	// phoneMemory is how many messages the phone shows.
	phoneMemory = 20
)

// phone takes messages as an ntfy server does, prints them and shows them on a page.
type phone struct {
	zone  *time.Location
	lines *log.Logger

	mu       sync.Mutex
	messages []views.PhoneMessage // newest first
}

func (p *phone) handler() http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("POST /"+phoneTopic, p.receive)
	routes.HandleFunc("GET /{$}", p.show)
	routes.Handle("GET "+static.Style.Path, static.Style)
	routes.Handle("GET "+static.Icon.Path, static.Icon)
	return routes
}

func (p *phone) receive(w http.ResponseWriter, r *http.Request) {
	text, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxMessage))
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	title, _ := new(mime.WordDecoder).DecodeHeader(r.Header.Get("Title")) // an unreadable one is left out
	p.mu.Lock()
	p.messages = slices.Insert(p.messages, 0, views.PhoneMessage{At: time.Now(), Title: title, Text: string(text)})
	p.messages = p.messages[:min(len(p.messages), phoneMemory)]
	p.mu.Unlock()
	p.lines.Println("Anna's phone:", printable(string(text)))

	reply(w, map[string]string{"id": "demo", "event": "message", "topic": phoneTopic})
}

func (p *phone) show(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	messages := slices.Clone(p.messages)
	p.mu.Unlock()
	page := &views.Page{Language: i18n.Negotiate(r.Header.Get("Accept-Language")), Zone: p.zone}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_ = views.DemoPhone(page, messages).Render(r.Context(), w) // it fails only if the browser has gone
}
