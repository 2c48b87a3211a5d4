package source

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/source/paperless"
	"zaehlwerk/app/transport/outbound"
)

// kind is a kind of outside source.
type kind struct {
	// fields are the kind's own in a [Draft]. The first one names the place.
	fields []string
	// locate checks the draft and lays it over the settings. It returns the
	// place that needs approval, and touches nothing.
	locate func(Draft, Settings) (_ Settings, place string, err error)
	// settle, if there is one, completes the job's settings with what only the source knows.
	settle func(context.Context, job, Draft) (Settings, error)
	// read counts. It fails with a fault that names the cause.
	read func(context.Context, job) (reading, error)
}

var kinds = map[string]kind{Folder: folderKind, DMS: dmsKind, Paperless: paperlessKind}

func kindNamed(raw string) (string, error) {
	return input.Choice("art", raw, slices.Sorted(maps.Keys(kinds))...)
}

// Draft is a source as it was typed or sent. A nil field was left out.
type Draft struct {
	Kind    *string `json:"art,omitempty" jsonschema:"ordner, dms or paperless; it cannot be changed"`
	Name    *string `json:"name,omitempty" jsonschema:"at most 80 characters"`
	Path    *string `json:"pfad,omitempty" jsonschema:"ordner: the folder's full path on the server"`
	Counter *string `json:"zaehler,omitempty" jsonschema:"ordner: the number that its files add to; by default neuePost"`
	URL     *string `json:"url,omitempty" jsonschema:"dms, paperless: the server's address, with any sub-path"`
	Token   *string `json:"token,omitempty" jsonschema:"dms, paperless: never shown again; needed anew when the origin changes"`
	paperless.Choice
	// Ticket stands for a token that was typed in an earlier step. See [Service.Hold].
	Ticket string `json:"-"`
}

// given names the fields that the draft has, apart from those of every kind.
func (d Draft) given() (names []string) {
	value := reflect.ValueOf(d)
	for _, field := range reflect.VisibleFields(value.Type()) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.Type.Kind() == reflect.Pointer && !value.FieldByIndex(field.Index).IsNil() && name != "art" && name != "name" {
			names = append(names, name)
		}
	}
	return names
}

func (d Draft) checkFieldsOf(kind string) error {
	for _, name := range d.given() {
		if !slices.Contains(kinds[kind].fields, name) {
			return fault.Field(name, "input.not_for_kind", kind)
		}
	}
	return nil
}

// Settings are a source's checked fields, as they are stored.
type Settings struct {
	Path    string       `json:"pfad,omitempty"`
	Counter counter.Name `json:"zaehler,omitempty"`
	URL     string       `json:"url,omitempty"`
	paperless.Filter
}

// job is one read.
type job struct {
	Settings
	// approved is the approval that covers the source's place.
	approved string
	token    string
	// last is what the last good read found.
	last reading
	// today is the user's, and empty while the clock is not set.
	today    calendar.Day
	client   *outbound.Client
	instance string
}

// reading is what a read found.
type reading struct {
	numbers counter.Numbers
	// memo is what the next read should know.
	memo string
	// watch lists folders whose events count as a poke.
	watch []string
}
