package event

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/base/version"
	"zaehlwerk/app/transport/attempt"
	"zaehlwerk/app/transport/outbound"
)

// maxFilter is how many types, and how many surveys, a webhook may list.
const maxFilter = 100

// Draft is a webhook as it was typed or sent. A nil field was left out.
type Draft struct {
	URL     *string   `json:"url,omitempty" jsonschema:"a public https address, unless the settings allow more"`
	Types   *[]string `json:"ereignisse,omitempty" jsonschema:"the event types to receive; at least one"`
	Surveys *[]string `json:"umfragen,omitempty" jsonschema:"if not empty, only events whose data.survey.id is listed"`
	Active  *bool     `json:"aktiv,omitempty"`
	// Seen is the version that a form showed, if the draft comes from one.
	Seen version.Mark `json:"-"`
}

// Version changes with anything that the webhook's form shows.
func (w Webhook) Version() version.Mark { return version.Of(w.URL, w.Types, w.Surveys) }

// over checks address and filters, and lays them over a webhook.
func (d Draft) over(w Webhook) (Webhook, error) {
	address, err := parseAddress(input.Or(d.URL, w.URL))
	if err != nil {
		return w, err
	}
	if d.URL != nil {
		w.Address = attempt.Address{URL: address.String(), Origin: address.Origin.String()}
	}
	if d.Types != nil {
		w.Types, err = parseFilter("ereignisse", *d.Types, parseSubscription)
		if err != nil {
			return w, err
		}
	}
	if len(w.Types) == 0 {
		return w, fault.Field("ereignisse", "event.no_types")
	}
	w.Surveys, err = parseFilter("umfragen", input.Or(d.Surveys, w.Surveys), parseSurvey)
	return w, err
}

// admit checks where a new address leads. That asks DNS, so it comes before the transaction.
func (s *Service) admit(ctx context.Context, d Draft, storedURL string) error {
	address, err := parseAddress(input.Or(d.URL, storedURL))
	if err != nil || address.String() == storedURL {
		return err
	}
	return s.Reach.Admit(ctx, s.Client, "url", address.Origin)
}

// parseAddress replaces the general advice, which suggests addresses that are refused here.
func parseAddress(raw string) (outbound.Address, error) {
	address, err := outbound.ParseAddress("url", raw)
	if outbound.IsWrongScheme(err) {
		err = fault.Field("url", "public.https_only")
	}
	return address, err
}

// parseFilter drops empty and repeated items. It never returns nil, which would be stored as null.
func parseFilter[T comparable](field string, items []string, parse func(field, raw string) (T, error)) ([]T, error) {
	filter := []T{}
	for _, raw := range items {
		raw = input.Unquote(raw)
		if raw == "" {
			continue
		}
		item, err := parse(field, raw)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(filter, item) {
			filter = append(filter, item)
		}
		if len(filter) > maxFilter {
			return nil, fault.Field(field, "event.long_filter", strconv.Itoa(maxFilter))
		}
	}
	if len(filter) == 0 && len(items) > 0 { // a script's unset variable must not lift the filter
		return nil, fault.Field(field, "event.blank_filter")
	}
	return filter, nil
}

// SurveyList spells a webhook's surveys for a form's field.
func (w Webhook) SurveyList() string { return strings.Join(w.Surveys, ", ") }

// SplitSurveys reads such a field. An id may hold spaces, and one that the
// webhook already has keeps its commas too.
func (w Webhook) SplitSurveys(text string) (ids []string) {
	const separators = ",;\r\n"
	for _, known := range w.Surveys {
		if strings.ContainsAny(known, separators) && strings.Contains(text, known) {
			ids, text = append(ids, known), strings.Replace(text, known, "", 1)
		}
	}
	for id := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		if input.Trim(id) != "" {
			ids = append(ids, id)
		}
	}
	return ids
}

func parseSubscription(field, raw string) (Type, error) { return parseType(field, input.Fold(raw)) }

func parseSurvey(field, raw string) (string, error) {
	id, err := input.Verbatim(field, raw, input.MaxName)
	return foldSurveyID(id), err
}
