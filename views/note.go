package views

import (
	"fmt"
	"html"
	"regexp"
	"strings"

	"github.com/a-h/templ"
)

var webAddress = regexp.MustCompile(`(?i)\bhttps?://[^\s<>"„“”]+`)

// withLinks shows a text in which only http and https addresses become links.
// It is no template, since that would put spaces around each link.
func withLinks(text string) templ.Component {
	var markup strings.Builder
	for {
		found := webAddress.FindStringIndex(text)
		if found == nil {
			return templ.Raw(markup.String() + html.EscapeString(text))
		}
		// What ends the sentence, or closes a bracket around the address, is no part of it.
		link := strings.TrimRight(text[found[0]:found[1]], ".,;:!?'")
		if !strings.Contains(link, "(") {
			link = strings.TrimRight(link, ").,")
		}
		fmt.Fprintf(&markup, `%s<a href="%[2]s" target="_blank" rel="noreferrer">%[2]s</a>`,
			html.EscapeString(text[:found[0]]), html.EscapeString(link))
		text = text[found[0]+len(link):]
	}
}
