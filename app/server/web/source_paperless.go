package web

import (
	"slices"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/source"
	"zaehlwerk/app/source/paperless"
	"zaehlwerk/views"
)

// showPaperlessStep shows the tags and fields to pick from, or the numbers that the picks give.
func showPaperlessStep(v *visit, s source.Source, step string) error {
	choices, err := v.paperlessChoices(s)
	if err != nil {
		return err
	}
	if step == views.PreviewStep {
		numbers, err := v.Sources.Preview(v.r.Context(), v.actor(), s.ID, v.sourceDraft())
		if err != nil {
			return err
		}
		choices.Preview = &numbers
	}
	return v.render(views.PaperlessForm(v.page(), choices))
}

func (v *visit) paperlessChoices(s source.Source) (views.PaperlessChoices, error) {
	offer, err := v.Sources.Explore(v.r.Context(), v.actor(), s.ID, v.sourceDraft())
	return views.PaperlessChoices{Source: s, Offer: offer, Sent: v.r.PostForm}, err
}

// paperlessChoice reads the picks. A box that is not ticked sends nothing, so
// the form says which fields it had, and the others stay as they are.
func (v *visit) paperlessChoice() paperless.Choice {
	asked := func(name string) bool { return slices.Contains(v.r.PostForm[views.AskedField], name) }
	ref := func(text string) paperless.Ref { return paperless.Ref{ID: paperless.ID(db.ParseID(text))} }
	field := func(name string) *paperless.Ref {
		if !asked(name) {
			return nil
		}
		return new(ref(v.value(name)))
	}
	tags := func(name string) *paperless.Refs {
		if !asked(name) {
			return nil
		}
		var refs paperless.Refs
		for _, text := range v.r.PostForm[name] {
			refs = append(refs, ref(text))
		}
		return &refs
	}
	choice := paperless.Choice{
		MailTags: tags("postTags"), ToDoTags: tags("aufgabenTags"), DeadlineTags: tags("fristTags"), DoneTags: tags("erledigtTags"),
		DueField: field("fristFeld"), DoneField: field("erledigtFeld"),
	}
	if asked("nurEigene") {
		choice.OnlyOwn = new(v.ticked("nurEigene"))
	}
	return choice
}
