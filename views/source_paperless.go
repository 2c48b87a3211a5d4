package views

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"zaehlwerk/app/base/field"
	"zaehlwerk/app/base/version"
	"zaehlwerk/app/source"
	"zaehlwerk/app/source/paperless"
)

// searchFrom is the number of tags from which a picker gets a search.
const searchFrom = 8

// PaperlessPicks is what the second step of the Paperless form shows.
type PaperlessPicks struct {
	// Source is the one that is changed, or a new one with what is suggested.
	Source source.Source
	Basis  paperless.Basis
	paperless.Offer
	// Sent is the step before.
	Sent url.Values
}

// form shows the picks that were sent, and for the others the source's.
func (c PaperlessPicks) form(p *Page) Form {
	f := p.Form(SourceAction(c.Source))
	f.Values = field.ToForm(c.Source.Settings)
	carried := []string{"art", "name", TicketField, version.Field}
	for _, name := range slices.Concat(c.Sent[field.Asked], ConnectionFields, carried) {
		f.Values[name] = c.Sent[name]
	}
	f.Values.Set("url", c.URL)
	return f.Editing(c.Source.Version())
}

func (c PaperlessPicks) lacksInbox() bool { return c.Tags.Allowed && len(c.Tags.Inbox()) == 0 }

// rarePicks splits the picks that most can leave alone. One is in view if it
// is set, was refused, or matters for this account or address.
func (c PaperlessPicks) rarePicks(f Form) (inView, folded []string) {
	defaults := field.ToForm(field.Defaults(new(paperless.Settings)))
	matters := map[string]bool{"linkUrl": paperless.IsInternal(c.URL), "nurEigene": c.Account.Superuser}
	for _, name := range []string{"postTags", "fristTags", "erledigtFeld", "vorlauf", "linkUrl", "nurEigene"} {
		switch {
		case name == "postTags" && c.lacksInbox(): // it comes first then
		case matters[name], f.Values.Get(name) != defaults.Get(name), f.Problem(name) != "":
			inView = append(inView, name)
		default:
			folded = append(folded, name)
		}
	}
	return inView, folded
}

func (f Form) pickField(name string) Field { return f.Describe(paperless.Kind.Name, name) }

func (c PaperlessPicks) mailField(f Form) Field {
	var names []string
	for _, option := range namedOptions(f.Page, c.Tags.Inbox()) {
		names = append(names, option.Label)
	}
	shown := f.pickField("postTags")
	if names != nil {
		shown.Hint = f.T("paperlesspage.inbox_tags", strings.Join(names, ", "))
	}
	return shown
}

// namedOptions adds the id to a name that several tags or fields have.
func namedOptions(p *Page, all []paperless.Named) []Option {
	uses := map[string]int{}
	for _, named := range all {
		uses[named.Name]++
	}
	options := make([]Option, len(all))
	for i, named := range all {
		options[i] = Option{Value: named.ID.String(), Label: named.Name}
		if uses[named.Name] > 1 {
			options[i].Label = p.T("paperlesspage.with_id", named.Name, named.ID.String())
		}
	}
	return options
}

// tickedFirst keeps what is ticked in view, however long the list is, and in its order.
func tickedFirst(options []Option, ticked []string) []Option {
	rank := func(o Option) int {
		if i := slices.Index(ticked, o.Value); i >= 0 {
			return i
		}
		return len(ticked)
	}
	slices.SortStableFunc(options, func(a, b Option) int { return cmp.Compare(rank(a), rank(b)) })
	return options
}
