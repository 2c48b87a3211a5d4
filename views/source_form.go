package views

import (
	"cmp"
	"net/url"
	"slices"

	"zaehlwerk/app/base/field"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/source"
	"zaehlwerk/app/source/paperless"
)

// What a source's form carries from step to step.
const (
	// TicketField stands for the token, which no page holds.
	TicketField = "ticket"
	// AskedField names each pick that the form has shown.
	AskedField = field.Asked
	// PickedField is there once the picks have been shown.
	PickedField = "gewaehlt"
	// StepField is the step to show next. Without it, the source is saved.
	StepField = "schritt"

	ChooseStep  = "auswahl"
	PreviewStep = "vorschau"
)

// sleepParts are the inputs of the field "schlaeft", which the first step shows and the others carry.
var sleepParts = []string{"schlaeft.von", "schlaeft.bis"}

func sourceAction(s source.Source) string {
	if s.ID == 0 {
		return SourcesPath + "/neu"
	}
	return SourcePath(s)
}

// picks are the fields of a filter, as a form holds them.
func picks(f paperless.Filter) url.Values {
	texts := func(ids ...paperless.ID) (texts []string) {
		for _, id := range ids {
			texts = append(texts, id.String())
		}
		return texts
	}
	values := url.Values{
		"postTags": texts(f.MailTags...), "aufgabenTags": texts(f.ToDoTags...), "fristTags": texts(f.DeadlineTags...),
		"erledigtTags": texts(f.DoneTags...), "fristFeld": texts(f.DueField), "erledigtFeld": texts(f.DoneField),
	}
	if f.OnlyOwn {
		values.Set("nurEigene", "1")
	}
	return values
}

// PaperlessChoices is what the later steps of the Paperless form show.
type PaperlessChoices struct {
	// Source is the one that is changed, or a blank one.
	Source source.Source
	paperless.Offer
	// Sent is the step before.
	Sent url.Values
	// Preview is nil until the picks have been counted.
	Preview *counter.Numbers
}

// form shows the picks that were sent, and for the others the stored ones.
func (c PaperlessChoices) form(p Page) Form {
	f := p.Form(sourceAction(c.Source))
	f.Values = picks(c.Source.Settings.(*paperless.Settings).Filter())
	for _, name := range slices.Concat(c.Sent[AskedField], sleepParts, []string{"art", "name", TicketField, AskedField}) {
		f.Values[name] = c.Sent[name]
	}
	f.Values.Set("url", c.URL)
	return f
}

// itemOptions adds the id to a name that several items have.
func itemOptions(p Page, items []paperless.Item) []Option {
	uses := map[string]int{}
	for _, item := range items {
		uses[item.Name]++
	}
	options := make([]Option, len(items))
	for i, item := range items {
		options[i] = Option{Value: item.ID.String(), Label: item.Name}
		if uses[item.Name] > 1 {
			options[i].Label = p.T("paperlesspage.with_id", item.Name, item.ID.String())
		}
	}
	return options
}

// tickedFirst keeps what is ticked in view, however long the list is.
func tickedFirst(options []Option, ticked []string) []Option {
	rank := func(o Option) int {
		if slices.Contains(ticked, o.Value) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(options, func(a, b Option) int { return cmp.Compare(rank(a), rank(b)) })
	return options
}
