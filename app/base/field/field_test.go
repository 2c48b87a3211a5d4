package field_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/field"
)

type colour string

func (colour) Choices() []string { return []string{"rot", "gruen"} }

type login struct {
	User     string `json:"benutzer"`
	Password string `json:"passwort"`
}

type lamp struct {
	Colour  colour             `json:"farbe" default:"rot"`
	Colours []colour           `json:"farben" default:"rot gruen" preset:"gruen"`
	Lead    int                `json:"vorlauf" default:"7" max:"365"`
	Loud    bool               `json:"laut" default:"1"`
	Quiet   calendar.Span      `json:"ruhe" preset:"22:00 07:00" field:"null"`
	At      calendar.TimeOfDay `json:"um" field:"null"`
	Until   calendar.Day       `json:"bis" field:"null"`
	Login   login              `json:"zugang" field:"sealed"`
}

type bell struct {
	Tone  string `json:"ton"`
	Token string `json:"token" field:"sealed"`
}

var all = field.Of(new(lamp), new(bell))

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func fill(body string) (*lamp, error) {
	var draft struct {
		Name   *string      `json:"name"`
		Fields field.Values `json:"-"`
	}
	if err := field.Decode([]byte(body), &draft); err != nil {
		return nil, err
	}
	settings := field.Defaults(new(lamp))
	return settings, draft.Fields.Fill(settings, "lampe", all)
}

func TestJSONAndAFormGiveTheSameSettings(t *testing.T) {
	want := &lamp{
		Colour: "gruen", Colours: []colour{"rot"}, Lead: 4, Quiet: calendar.Span{From: "23:00", Until: "06:30"},
		At: "07:30", Until: "2027-01-31", Login: login{"ben", "geheim"},
	}
	got, err := fill(`{"name":"x","Farbe":" GRUEN","farben":["Rot"],"vorlauf":"4","laut":false,"ton":null,"um":"7.30",
		"ruhe":{"von":"23 Uhr","bis":"6:30"},"bis":"31.1.2027","zugang":{"benutzer":"ben","passwort":"geheim"}}`)
	equal(t, "error", err, nil)
	equal(t, "from JSON", got, want)

	form, _ := url.ParseQuery("name=x&farbe=gruen&farben=rot&vorlauf=+4&gefragt=laut&um=7.30&ruhe.von=23" +
		"&ruhe.bis=6:30&bis=31.1.2027&zugang.benutzer=ben&zugang.passwort=geheim")
	got = field.Defaults(new(lamp))
	equal(t, "error", field.FromForm(form).Fill(got, "lampe", all), nil)
	equal(t, "from a form", got, want)

	shown := field.ToForm(want)
	equal(t, "credential in the form", shown.Get("zugang.passwort"), "")
	shown.Set("zugang.passwort", " ")
	equal(t, "error", field.FromForm(shown).Fill(got, "lampe", all), nil)
	equal(t, "after the form was sent unchanged", got, want)
}

func TestARefusalNamesFieldAndCause(t *testing.T) {
	for body, want := range map[string]string{
		`{"vorlauf":"unavailable"}`: "vorlauf: This must be a whole number",
		`{"vorlauf":""}`:            "vorlauf: This must be a whole number",
		`{"vorlauf":"NaN"}`:         "vorlauf: This must be a whole number",
		`{"vorlauf":"1.000"}`:       "vorlauf: This must be a whole number",
		`{"vorlauf":null}`:          "vorlauf: This must be a whole number",
		`{"vorlauf":1.5}`:           "vorlauf: This must be a whole number",
		`{"vorlauf":366}`:           "vorlauf: This must be from 0 to 365",
		`{"farben":["blau"]}`:       "farben: Use one of: rot, gruen",
		`{"ruhe":{"von":"22:00"}}`:  "ruhe: ",
		`{"ton":"c"}`:               "ton: This field does not apply to “lampe”",
		`{"tohn":null}`:             "tohn: This field is unknown. There are: name, farbe, farben",
		`{"um":"7","UM":"8"}`:       "UM: This field is given twice",
	} {
		if _, err := fill(body); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", body, err, want)
		}
	}
}

func TestStorageKeepsTheCredentialApartAndAddsDefaults(t *testing.T) {
	settings := field.Preselect(field.Defaults(&lamp{Login: login{"ben", "geheim"}}))
	settings.Lead, settings.Loud = 0, false
	plain, credential := field.Store(settings)
	equal(t, "plain", plain, `{"bis":"","farbe":"rot","farben":["gruen"],"laut":false,`+
		`"ruhe":{"von":"22:00","bis":"07:00"},"um":"","vorlauf":0}`)
	loaded := new(lamp)
	equal(t, "error", field.Load(loaded, plain), nil)
	equal(t, "error", field.SetCredential(loaded, credential), nil)
	equal(t, "loaded", loaded, settings)

	older := new(lamp)
	equal(t, "error", field.Load(older, `{"farbe":"gruen"}`), nil)
	equal(t, "changed", field.Changed(field.Defaults(new(lamp)), older), []string{"farbe"})
}

func TestAReplyHasNullForOtherKindsAndNoCredential(t *testing.T) {
	equal(t, "lamp", string(all.Show(&lamp{Login: login{"ben", "geheim"}})),
		`{"farbe":"","farben":[],"vorlauf":0,"laut":false,"ruhe":null,"um":null,"bis":null,"ton":null}`)
	equal(t, "bell", string(all.Show(&bell{Tone: "c", Token: "geheim"})),
		`{"farbe":null,"farben":null,"vorlauf":null,"laut":null,"ruhe":null,"um":null,"bis":null,"ton":"c"}`)
}
