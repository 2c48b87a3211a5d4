package paperless

import (
	"cmp"
	"regexp"
	"slices"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/field"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/source"
)

// Basis is what a suggestion goes by.
type Basis int

// The bases of a suggestion.
const (
	Nothing Basis = iota
	OtherSource
	Names
)

// Suggest returns what the form preselects for a new source of an account: what
// another source on this Paperless uses, as far as the token sees it, or else
// what the names suggest. Of the others, the account's own come first.
func (o Offer) Suggest(owner db.ID, others []source.Source) (*Settings, Basis) {
	suggested := field.Preselect(field.Defaults(new(Settings)))
	var models []*Settings
	var own int // how many of them are the account's
	for _, other := range others {
		settings, isPaperless := other.Settings.(*Settings)
		switch {
		case !isPaperless || settings.URL != o.URL:
		case other.UserID == owner:
			models, own = slices.Insert(models, 0, settings), own+1
		default:
			models = append(models, settings)
		}
	}
	for _, model := range models {
		suggested.LinkURL = cmp.Or(suggested.LinkURL, model.LinkURL)
	}
	for i, model := range models {
		if seen := o.visible(model.Choice); !seen.isEmpty() {
			if i >= own {
				seen.MailTags = o.withPrivateInbox(seen.MailTags)
			}
			suggested.Choice, suggested.Lead = seen, model.Lead
			return suggested, OtherSource
		}
	}
	suggested.Choice = o.byNames()
	if suggested.isEmpty() {
		return suggested, Nothing
	}
	return suggested, Names
}

// withPrivateInbox adds the account's own inbox tags to those that somebody picked who could not see them.
// An account that may not ask who it is gets all private ones that it sees.
func (o Offer) withPrivateInbox(picked Refs) Refs {
	if len(picked) == 0 { // all inbox tags count
		return picked
	}
	private := o.Tags.where(func(tag Named) bool {
		return tag.Inbox && tag.Owner != 0 && (tag.Owner == o.Account.ID || o.Account.ID == 0)
	})
	return slices.Concat(picked, refsTo(without(idsOf(private), picked.ids())))
}

func (c *Choice) isEmpty() bool {
	return len(c.tags()) == 0 && c.DueField.ID == 0 && c.DoneField.ID == 0
}

func (o Offer) visible(c Choice) Choice {
	for _, list := range c.tagLists() {
		*list.refs = refsTo(among(list.refs.ids(), idsOf(o.Tags.All)))
	}
	for _, ref := range []*Ref{&c.DueField, &c.DoneField} {
		found, _ := o.Fields.Find(ref.ID)
		ref.ID = found.ID
	}
	return c
}

func (o Offer) byNames() Choice {
	first := func(refs Refs) Ref { return append(refs, Ref{})[0] }
	c := Choice{
		ToDoTags:  slices.Concat(called(toDoName, o.Tags.All), called(unpaidName, o.Tags.All)),
		DueField:  first(called(dueName, o.Fields.OfType(Date))),
		DoneTags:  called(doneName, o.Tags.All),
		DoneField: first(called(doneName, o.Fields.OfType(Checkbox))),
	}
	if c.DueField.ID != 0 && len(c.DoneTags) == 0 && c.DoneField.ID == 0 {
		c.DeadlineTags = c.ToDoTags // with no mark for "done", every old date would be overdue for ever
	}
	return c
}

// What households call their tags and fields, in letters alone. A name must
// match as a whole, since "nicht bezahlt" is the opposite of "bezahlt".
var (
	toDoName   = wholeName(`zuerledigen|zutun|aufgaben?|offen|zubearbeiten|todos?|tasks?|action(required|needed)?`)
	unpaidName = wholeName(`unbezahlt|nichtbezahlt|zu(be)?zahlen|unpaid|notpaid|topay`)
	doneName   = wholeName(`erledigt|bezahlt|abgeschlossen|done|paid|completed?`)
	dueName    = wholeName(`f(ä|ae)llig(am|bis|keit(sdatum|stermin)?)?|(zahlungs)?frist|zahlungsziel|zahlbarbis|` +
		`due(date|on|by)?|deadline`)

	noLetter = regexp.MustCompile(`\PL`)
)

func wholeName(names string) *regexp.Regexp { return regexp.MustCompile(`^(` + names + `)$`) }

func called(name *regexp.Regexp, all []Named) (refs Refs) {
	for _, n := range all {
		if !n.Inbox && name.MatchString(noLetter.ReplaceAllString(input.Fold(n.Name), "")) {
			refs = append(refs, Ref{ID: n.ID})
		}
	}
	return refs
}
