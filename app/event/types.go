package event

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/google/uuid"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
)

// Type is an event's dotted lower-case name.
type Type string

// The types whose data has a fixed shape. Any other takes any JSON object.
const (
	ResponseCompleted Type = "response.completed"
	SurveyPublished   Type = "survey.published"
	SurveyClosed      Type = "survey.closed"
	AlertTriggered    Type = "alert.triggered"
	// Test can be neither published nor subscribed to.
	Test Type = "webhook.test"
)

// Known lists the fixed types that a webhook can subscribe to.
var Known = []Type{AlertTriggered, ResponseCompleted, SurveyPublished, SurveyClosed}

var (
	requiredMembers = map[Type][]string{
		ResponseCompleted: {"survey", "response"},
		SurveyPublished:   {"survey", "version"},
		SurveyClosed:      {"survey", "reason"},
		AlertTriggered:    {"alert", "survey", "value", "triggeredAt"},
	}
	objectMembers = []string{"survey", "response", "version", "alert"}
	closeReasons  = []string{"manual", "schedule", "response_limit"}

	typePattern = regexp.MustCompile(`^[a-z][a-z0-9_-]*(\.[a-z0-9][a-z0-9_-]*)+$`)
)

func parseType(field, raw string) (Type, error) {
	name, err := input.Required(field, raw, input.MaxName)
	switch {
	case err != nil:
		return "", err
	case !typePattern.MatchString(name):
		return "", fault.Field(field, "event.bad_type", name)
	case Type(name) == Test:
		return "", fault.Field(field, "event.test_type")
	}
	return Type(name), nil
}

// object is a JSON object whose members stay as they were written.
type object map[string]json.RawMessage

// asObject returns nil for anything but an object.
func asObject(data json.RawMessage) (members object) {
	_ = json.Unmarshal(data, &members) // a failure leaves it nil
	return members
}

// inspect checks data as far as the type fixes it, and returns its survey's id, if it has one.
func (t Type) inspect(data json.RawMessage) (survey string, err error) {
	members := asObject(data)
	if members == nil {
		return "", fault.Field("data", "api.want_object")
	}
	if member, ok := members["survey"]; ok {
		survey = surveyID(asObject(member)["id"])
	}
	for _, name := range requiredMembers[t] {
		switch field, value := "data."+name, members[name]; {
		case value == nil:
			return "", fault.Field(field, "event.member_missing", string(t))
		case name == "survey" && t == AlertTriggered && string(value) == "null":
		case slices.Contains(objectMembers, name) && value[0] != '{':
			return "", fault.Field(field, "api.want_object")
		case name == "survey" && survey == "":
			return "", fault.Field(field+".id", "event.bad_survey_id")
		case name == "reason" && !isCloseReason(value):
			return "", fault.Field(field, "input.choice", strings.Join(closeReasons, ", "))
		}
	}
	return survey, nil
}

func isCloseReason(value json.RawMessage) bool {
	var reason string
	err := json.Unmarshal(value, &reason)
	return err == nil && slices.Contains(closeReasons, reason)
}

// surveyID reads an id that is a text or a number. Anything else gives "".
func surveyID(value json.RawMessage) string {
	var text string
	if err := json.Unmarshal(value, &text); err != nil {
		var number json.Number
		_ = json.Unmarshal(value, &number) // a failure leaves it empty
		text = number.String()
	}
	return foldSurveyID(text)
}

// foldSurveyID makes two spellings of an id equal. Only in a UUID is letter case known to mean nothing.
func foldSurveyID(id string) string {
	id = input.Trim(id)
	if uuid.Validate(id) == nil {
		return strings.ToLower(id)
	}
	return id
}
