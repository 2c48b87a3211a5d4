package source

import (
	"context"
	"maps"
	"slices"

	"zaehlwerk/app/calendar"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/input"
	"zaehlwerk/app/outbound"
)

// Kind is a kind of outside source.
type Kind interface {
	// Locate checks the kind's fields of a draft and lays them over the
	// settings. It returns the place that needs approval, and touches nothing.
	Locate(draft Draft, settings Settings) (_ Settings, place string, err error)
	// Read counts. It fails with a fault that names the cause.
	Read(ctx context.Context, job Job) (Reading, error)
}

var kinds = map[string]Kind{
	Folder: folderKind{},
}

func kindNamed(raw string) (string, error) {
	return input.Choice("art", raw, slices.Sorted(maps.Keys(kinds))...)
}

// Draft is a source as it was typed or sent. A nil field was left out.
type Draft struct {
	Kind    *string `json:"art,omitempty" jsonschema:"the kind of source; it cannot be changed"`
	Name    *string `json:"name,omitempty" jsonschema:"at most 80 characters"`
	Path    *string `json:"pfad,omitempty" jsonschema:"ordner: the folder's full path on the server"`
	Counter *string `json:"zaehler,omitempty" jsonschema:"ordner: the number that its files add to; by default neuePost"`
}

// Settings are a source's checked fields, as they are stored and as the API shows them.
type Settings struct {
	Path    string       `json:"pfad,omitempty"`
	Counter counter.Name `json:"zaehler,omitempty"`
}

// Job is one read.
type Job struct {
	Settings Settings
	// Approved is the approval that covers the source's place.
	Approved string
	// Memo is that of the last good read.
	Memo   string
	Token  string
	Today  calendar.Day
	Client *outbound.Client
}

// Reading is what a read found.
type Reading struct {
	Numbers counter.Numbers
	// Memo is what the next read should know.
	Memo string
	// Watch lists folders whose events count as a poke.
	Watch []string
}
