// Package i18n holds every sentence that a user reads, in German and English.
//
// Code passes a [Message] around, or stores it, and the edge that knows the
// reader turns it into text. The sentences live in catalog/, a file per topic
// with both languages side by side. {0}, {1} … stand for a message's arguments.
// A key may have a twin ending in ".one", used when the first argument is 1.
package i18n

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/language"
)

// Language is one of the two languages, or empty where none was chosen.
type Language string

// The supported languages.
const (
	German  Language = "de"
	English Language = "en"
)

// Negotiate picks the language for an Accept-Language header.
func Negotiate(acceptLanguage string) Language {
	tags, _, _ := language.ParseAcceptLanguage(acceptLanguage) // a broken header means no preference
	for _, tag := range tags {
		base, _ := tag.Base()
		if l := Language(base.String()); l == German || l == English {
			return l
		}
	}
	return German
}

// Message is a sentence whose language is still open.
type Message struct {
	Key  string   `json:"key"`
	Args []string `json:"args,omitempty"`
	// More are the sentences that follow.
	More []Message `json:"more,omitempty"`
}

// M makes a message.
func M(key string, args ...string) Message { return Message{Key: key, Args: args} }

// Then returns the message followed by another. After the zero message, that is the other alone.
func (m Message) Then(next Message) Message {
	if m.IsZero() {
		return next
	}
	m.More = append(slices.Clip(m.More), next)
	return m
}

// IsZero reports whether there is nothing to say.
func (m Message) IsZero() bool { return m.Key == "" }

// In renders the message, in German unless l is English. An unknown key, which
// only a message stored by another version can have, is shown as it is.
func (m Message) In(l Language) string {
	sentences := []string{m.sentence(l)}
	for _, next := range m.More {
		sentences = append(sentences, next.In(l))
	}
	return strings.Join(sentences, " ")
}

func (m Message) sentence(l Language) string {
	entry, ok := catalog[m.Key]
	if !ok {
		return m.Key
	}
	if len(m.Args) > 0 && m.Args[0] == "1" {
		if singular, ok := catalog[m.Key+".one"]; ok {
			entry = singular
		}
	}
	text := entry.German
	if l == English {
		text = entry.English
	}
	if len(m.Args) == 0 {
		return text
	}
	pairs := make([]string, 0, 2*len(m.Args))
	for i, arg := range m.Args {
		pairs = append(pairs, "{"+strconv.Itoa(i)+"}", arg)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

type translation struct {
	German  string `json:"de"`
	English string `json:"en"`
}

//go:embed catalog/*.json
var catalogFiles embed.FS

var catalog = mustLoad()

func mustLoad() map[string]translation {
	all := map[string]translation{}
	names, _ := fs.Glob(catalogFiles, "catalog/*.json") // the pattern is valid
	for _, name := range names {
		data, _ := catalogFiles.ReadFile(name) // it is embedded
		if err := json.Unmarshal(data, &all); err != nil {
			panic(fmt.Errorf("%s: %w", name, err))
		}
	}
	return all
}

// Has reports whether the catalog has a sentence for key.
func Has(key string) bool {
	_, found := catalog[key]
	return found
}
