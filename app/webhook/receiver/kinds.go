package receiver

import (
	"slices"

	"zaehlwerk/app/base/field"
	"zaehlwerk/app/base/input"
)

// Kinds lists the kinds of receiver in the form's order. The first is the default.
// These stay blank: [Named] gives one to fill.
var Kinds = []Kind{
	&standard{},
	&homeAssistant{},
	&homey{},
	&homeyVariables{},
	&ioBroker{},
	&openHAB{},
	&MQTT{},
	&browser{},
	&ntfy{},
}

// Fields are those of all kinds.
var Fields = func() field.List {
	var all []any
	for _, kind := range Kinds {
		all = append(all, kind)
	}
	return field.Of(all...)
}()

var names = func() (all []string) {
	for _, kind := range Kinds {
		all = append(all, kind.Traits().Name)
	}
	return all
}()

// Named returns the kind that "empfaenger" names, with its default settings.
func Named(raw string) (Kind, error) {
	if i := slices.Index(names, raw); i >= 0 { // as it is stored, and asked for with every delivery
		return field.Defaults(field.Copy(Kinds[i])), nil
	}
	name, err := input.Choice("empfaenger", raw, names...)
	if err != nil {
		return nil, err
	}
	return Named(name)
}

// NeedsNaming has every kind's name, and whether an approval must spell it out.
func NeedsNaming() map[string]bool {
	kinds := map[string]bool{}
	for _, kind := range Kinds {
		kinds[kind.Traits().Name] = !kind.Traits().SignedPost
	}
	return kinds
}
