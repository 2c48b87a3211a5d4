package receiver

import "zaehlwerk/app/input"

// Kinds lists the kinds of receiver in the form's order. The first is the default.
var Kinds = []Kind{
	standard{},
	homeAssistant{},
	homey{},
	homeyVariables{},
	ioBroker{},
	openHAB{},
	mqtt{},
	ntfy{},
}

// Named finds a kind by the value of "empfaenger".
func Named(raw string) (Kind, error) {
	names := make([]string, len(Kinds))
	for i, kind := range Kinds {
		if names[i] = kind.Traits().Name; names[i] == raw {
			return kind, nil
		}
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
