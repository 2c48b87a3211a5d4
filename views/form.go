package views

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"zaehlwerk/app/base/version"
)

// Form is one form of a page, with the values that it shows.
type Form struct {
	*Page
	// Action is the path that it is sent to.
	Action string
	Values url.Values
	// Refused is true if it was just sent and not taken.
	Refused bool
}

// Form returns the form that is sent to action. It shows what was typed if it
// was just refused, and otherwise the given names and values.
func (p *Page) Form(action string, namesAndValues ...string) Form {
	if p.Refusal.Action == action {
		return Form{Page: p, Action: action, Values: p.Refusal.Values, Refused: true}
	}
	values := url.Values{}
	for pair := range slices.Chunk(namesAndValues, 2) {
		values.Add(pair[0], pair[1])
	}
	return Form{Page: p, Action: action, Values: values}
}

// Editing has the form carry the version that it began with. Once the visitor
// has been told of another's change, it carries the current one: saving again replaces that.
func (f Form) Editing(current version.Mark) Form {
	if f.Values.Get(version.Field) == "" || f.Outdated() {
		f.Values = maps.Clone(f.Values)
		f.Values.Set(version.Field, string(current))
	}
	return f
}

// Outdated reports whether the form was refused because of another's change.
func (f Form) Outdated() bool { return f.Problem(version.Field) != "" }

// Field describes a form's field. Its Name is the one that faults use.
type Field struct {
	Name, Label, Hint string
	// Type is the input's; by default text.
	Type, Placeholder, Autocomplete string
	// Literal turns off a phone's capitals and corrections, for addresses and names.
	Literal  bool
	Optional bool
	// Suggestions are offered while typing.
	Suggestions []string
}

// Option is one choice of a field.
type Option struct{ Value, Label string }

// ID is a field's element id, unique on the page.
func (f Form) ID(name string) string {
	return "f" + strings.NewReplacer("/", "-", "%", "", ".", "-").Replace(f.Action+"/"+name)
}

// Problem is why a field was refused, or empty. A fault of "zugang" belongs to "zugang.token" too.
func (f Form) Problem(name string) string {
	if group, _, _ := strings.Cut(name, "."); f.Refused && (f.Refusal.Field == name || f.Refusal.Field == group) {
		return f.Refusal.Problem
	}
	return ""
}

// control returns the attributes that every kind of control has.
func (f Form) control(field Field) templ.Attributes {
	id := f.ID(field.Name)
	attributes := templ.Attributes{"id": id, "name": field.Name, "aria-describedby": id + "-notes"}
	if f.Problem(field.Name) != "" {
		attributes["aria-invalid"], attributes["autofocus"] = "true", true
	}
	if field.Literal {
		attributes["autocapitalize"], attributes["autocorrect"], attributes["spellcheck"] = "none", "off", "false"
	}
	if field.Placeholder != "" {
		attributes["placeholder"] = field.Placeholder
	}
	return attributes
}
