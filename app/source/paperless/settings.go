// Package paperless is the kind of source that reads Paperless-ngx 2.x and 3.x.
//
// It holds the open documents one by one, up to a limit, and counts the rest.
// Their ids and dates are stored. Titles and correspondents are fetched by
// choice and stay in memory. So does a deadline that is found in a letter's
// text, while the text itself is dropped at once.
//
// Listing the open documents is slow. So most reads only ask what has changed
// (update.go), and compare a few counts with what they should be (signs.go).
//
// Paperless ignores a filter that it does not know or cannot parse, and then
// lists every document. So queries are built from checked ids alone, and a
// read makes sure that its tags exist and that the server knows its filters.
package paperless

import (
	"cmp"
	"strings"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/source"
	"zaehlwerk/app/transport/outbound"
)

// Kind is "paperless".
var Kind = source.Kind{
	Name: "paperless", New: func() source.Settings { return new(Settings) },
	OneAtATime: true, Confirmable: []string{errInboxGone.Message.Key},
}

// Settings are the kind's fields.
type Settings struct {
	URL   string `json:"url" jsonschema:"dms, paperless: the server's address, with any sub-path"`
	Token string `json:"token" field:"sealed" jsonschema:"dms, paperless: never shown; needed anew for another origin"`
	Choice
	OnlyOwn       bool   `json:"nurEigene" jsonschema:"paperless: count only documents that the token's user owns"`
	Titles        bool   `json:"titel" preset:"1" jsonschema:"paperless: fetch titles and correspondents, for memory only"`
	Ticking       bool   `json:"abhaken" preset:"1" jsonschema:"paperless: allow ticks and new dates, which write there"`
	FindDeadlines bool   `json:"erkennen" preset:"1" jsonschema:"paperless: look for deadlines in new mail's text"`
	LinkURL       string `json:"linkUrl" field:"null" jsonschema:"paperless: its address in a browser; null for url"`
	Lead          int    `json:"vorlauf" default:"7" max:"365" jsonschema:"paperless: days that a deadline is upcoming"`
	source.Sleeper
}

// Locate leaves the addresses' paths as they are: only asking tells a page from a sub-path.
func (s *Settings) Locate() (string, error) {
	origin, steps, err := source.ParseServer(s.URL)
	if err != nil {
		return "", err
	}
	if s.FindDeadlines && s.DueField == (Ref{}) {
		return "", fault.Field("erkennen", "paperless.needs_date_field")
	}
	s.URL, s.LinkURL = source.JoinServer(origin, steps), input.Trim(s.LinkURL)
	if s.LinkURL == "" {
		return origin, nil
	}
	linkOrigin, linkSteps, err := source.ParseServer(s.LinkURL)
	if err != nil {
		return "", fault.At("linkUrl", fault.Of(err).Message)
	}
	s.LinkURL = source.JoinServer(linkOrigin, linkSteps)
	return origin, nil
}

func (s *Settings) client(j source.Job) client {
	return client{http: j.Client, base: s.URL, token: s.Token}
}

func (s *Settings) linkBase() string { return cmp.Or(s.LinkURL, s.URL) }

// IsInternal reports whether an address is a container's name or loopback, which no phone reaches.
func IsInternal(address string) bool {
	host := outbound.HostOf(address)
	return outbound.IsLocalhost(host) || !strings.ContainsAny(host, ".:") ||
		host == "host.docker.internal" || host == "host.containers.internal"
}
