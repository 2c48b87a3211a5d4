package web

import (
	"slices"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/field"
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
		found, err := v.Sources.Preview(v.r.Context(), v.actor(), s.ID, v.sourceDraft())
		if err != nil {
			return err
		}
		choices.Preview = &found.Numbers
	}
	return v.render(views.PaperlessForm(v.page(), choices))
}

func (v *visit) paperlessChoices(s source.Source) (views.PaperlessChoices, error) {
	offer, err := paperless.Explore(v.r.Context(), v.Sources, v.actor(), s.ID, v.sourceDraft())
	return views.PaperlessChoices{Source: s, Offer: offer, Sent: v.r.PostForm}, err
}

// withPaperlessPicks has the picks count as ids, even where a tag's name is a number.
func (v *visit) withPaperlessPicks(values field.Values) field.Values {
	asked := func(name string) bool { return slices.Contains(v.r.PostForm[field.Asked], name) }
	ref := func(text string) paperless.Ref { return paperless.Ref{ID: paperless.ID(db.ParseID(text))} }
	for _, name := range []string{"postTags", "aufgabenTags", "fristTags", "erledigtTags"} {
		var refs paperless.Refs
		for _, text := range v.r.PostForm[name] {
			refs = append(refs, ref(text))
		}
		if asked(name) {
			values = values.With(name, refs)
		}
	}
	for _, name := range []string{"fristFeld", "erledigtFeld"} {
		if asked(name) {
			values = values.With(name, ref(v.value(name)))
		}
	}
	return values
}
