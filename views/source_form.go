package views

import (
	"net/url"

	"zaehlwerk/app/source"
)

// What a source's form carries from step to step.
const (
	// TicketField stands for the token, which no page holds.
	TicketField = "ticket"
	// PickedField is there once the picks have been shown.
	PickedField = "gewaehlt"
	// ConfirmedField is there once the form has warned that there is no inbox tag.
	ConfirmedField = "bestaetigt"
	// PokeField asks that the source's server be set up to poke it, once it is saved.
	PokeField = "anstoss"
	// StepField is the step to show next. Without it, the source is saved.
	StepField = "schritt"

	ConnectStep = "verbindung"
	ChooseStep  = "auswahl"
	PreviewStep = "vorschau"
	// These make something in Paperless, and lead back to the picks.
	MakeFieldStep = "feld"
	MakeTagStep   = "tag"
)

// ConnectionFields are the kind's inputs of the first step, which the others carry.
var ConnectionFields = []string{"url", "token", "schlaeft.von", "schlaeft.bis"}

// SourceAction is where the form of a source is sent.
func SourceAction(s source.Source) string {
	if s.ID == 0 {
		return SourcesPath + "/neu"
	}
	return sourcePath(s)
}

// StepPath is the page of one step of that form.
func StepPath(s source.Source, step string) string {
	return SourceAction(s) + "?" + url.Values{"art": {s.Kind}, StepField: {step}}.Encode()
}
