package web

import (
	"maps"
	"net/url"
	"slices"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/field"
	"zaehlwerk/app/base/memory"
	"zaehlwerk/app/source"
	"zaehlwerk/app/source/paperless"
	"zaehlwerk/views"
)

// progress is how far the Paperless form has come. It waits in memory, so that
// each step is a page of its own, to which the browser can go back.
type progress struct {
	// path is the form's, and values are what it sent last, without the token.
	path   string
	values url.Values
	// offer serves the page that follows a step. Loading that again asks Paperless again.
	offer   *paperless.Offer
	preview *paperless.Trial
}

// takePaperlessStep tries what was sent, and leads to the page of the step that it asks for.
func takePaperlessStep(v *visit, s source.Source, step string) error {
	reached := progress{path: v.r.URL.Path, values: maps.Clone(v.r.PostForm)}
	reached.values.Del("token")
	switch step {
	case views.ChooseStep:
		offer, err := v.explore(s)
		if err != nil {
			return err
		}
		reached.offer = &offer
	case views.MakeFieldStep, views.MakeTagStep:
		create, name, pick := paperless.MakeTag, v.say("paperlesspage.tag_name"), "erledigtTags"
		if step == views.MakeFieldStep {
			create, name, pick = paperless.MakeDateField, v.say("paperlesspage.field_name"), "fristFeld"
		}
		id, err := create(v.r.Context(), v.Sources, v.actor(), s.ID, v.connectionDraft(), name)
		if err != nil {
			return err
		}
		reached.values.Set(pick, id.String())
		step = views.ChooseStep
	case views.PreviewStep:
		trial, err := paperless.Preview(v.r.Context(), v.Sources, v.actor(), s.ID, v.sourceDraft())
		if err != nil {
			return err
		}
		reached.preview = &trial
	default:
		step = views.ConnectStep
	}
	v.progresses.Put(v.session, reached, memory.FormLife)
	return v.redirect(views.StepPath(s, step))
}

// showSourceStep shows a source's form, and for Paperless the step that the address names.
func showSourceStep(v *visit) error {
	s, err := v.formSource()
	if err != nil {
		return err
	}
	step := v.value(views.StepField)
	reached, _ := v.progresses.Get(v.session)
	if reached.path != v.r.URL.Path || s.Kind != paperless.Kind.Name || step == "" && s.ID != 0 {
		return showSourceForm(v)
	}
	v.r.PostForm = maps.Clone(reached.values)
	switch {
	case step == views.PreviewStep && reached.preview != nil:
		return v.render(views.PaperlessPreview(v.page(), s, reached.values, *reached.preview, v.Site.Absolute(v.r, "")))
	case step == views.PreviewStep, step == views.ChooseStep:
		offer := reached.offer
		reached.offer = nil
		v.progresses.Put(v.session, reached, memory.FormLife)
		return showPaperlessPicks(v, s, offer)
	case step == "": // this may be a new beginning, so only the connection is kept
		v.r.PostForm.Del(views.PickedField)
	}
	v.refusal = views.Refusal{Action: views.SourceAction(s), Values: v.r.PostForm}
	return showSourceForm(v)
}

// showPaperlessPicks shows the tags and fields to pick from. Without an offer, it asks for one.
func showPaperlessPicks(v *visit, s source.Source, offer *paperless.Offer) error {
	if offer == nil {
		asked, err := v.explore(s)
		if err != nil {
			return err
		}
		offer = &asked
	}
	picks := views.PaperlessPicks{Source: s, Offer: *offer, Sent: v.r.PostForm}
	if !s.Started() && !v.r.PostForm.Has(views.PickedField) {
		others, err := v.Sources.Outside()
		if err != nil {
			return err
		}
		picks.Source.Settings, picks.Basis = offer.Suggest(v.owner().ID, others)
	}
	return v.render(views.PaperlessForm(v.page(), picks))
}

func (v *visit) explore(s source.Source) (paperless.Offer, error) {
	return paperless.Explore(v.r.Context(), v.Sources, v.actor(), s.ID, v.connectionDraft())
}

// connectionDraft leaves the picks out, so that a wrong one can be shown and mended.
func (v *visit) connectionDraft() source.Draft {
	draft, connection := v.sourceDraft(), url.Values{}
	for _, name := range views.ConnectionFields {
		if v.r.PostForm.Has(name) {
			connection[name] = v.r.PostForm[name]
		}
	}
	draft.Fields = field.FromForm(connection)
	return draft
}

// withPaperlessPicks has the picks count as ids, even where a tag's name is a number.
func (v *visit) withPaperlessPicks(values field.Values) field.Values {
	for _, pick := range field.Of(new(paperless.Choice)) {
		if !slices.Contains(v.r.PostForm[field.Asked], pick.Name) {
			continue
		}
		var refs paperless.Refs
		for _, text := range v.r.PostForm[pick.Name] {
			refs = append(refs, paperless.Ref{ID: paperless.ID(db.ParseID(text))})
		}
		if pick.Null { // one field, or none
			values = values.With(pick.Name, append(refs, paperless.Ref{})[0])
		} else {
			values = values.With(pick.Name, refs)
		}
	}
	// The box for finding deadlines is preselected, which must not stop whoever has no date field.
	if sent := v.r.PostForm; slices.Contains(sent[field.Asked], "erkennen") && sent.Get("fristFeld") == "" {
		values = values.With("erkennen", false)
	}
	return values
}
