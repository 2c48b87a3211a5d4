package receiver_test

import (
	"html"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/webhook/receiver"
)

const webhookPages = "/profil/benachrichtigungen/"

func TestTheFormShowsOnlyItsKindsFields(t *testing.T) {
	const login = "zugang.token zugang.benutzer"
	fields := map[string]string{
		"standard": login, "homeassistant": login, "homey": "zaehler " + login,
		"homey-variablen": "praefix zugang.token",
		"iobroker":        "praefix " + login, "openhab": "praefix " + login,
		"mqtt": "praefix zugang.benutzer", "ntfy": login,
	}
	Run(t, func(t *testing.T, w *World) {
		browser := w.Admin("anna").Browser()
		choices := browser.Get(webhookPages+"neu").Want(http.StatusOK, "Where should the numbers go?")
		phones := browser.Get(webhookPages+"neu?empfaenger=browser").Want(http.StatusOK, "On this device")
		for kind, want := range fields {
			offered := choices
			if traitsOf(kind).Phone {
				offered = phones
			}
			offered.Want(http.StatusOK, "neu?empfaenger="+kind+`"`)
			form := browser.Get(webhookPages+"neu?empfaenger="+kind).Want(http.StatusOK, traitsOf(kind).Example)
			shown := slices.DeleteFunc(strings.Fields("praefix zaehler "+login), func(field string) bool {
				return !strings.Contains(form.Body, `name="`+field+`"`)
			})
			Equal(t, "the fields of "+kind, strings.Join(shown, " "), want)
		}
	})
}

func TestPageAndManualHaveTheSameExamples(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/signatures.md")
	if err != nil {
		t.Fatal(err)
	}
	inHome(t, "standard", func(t *testing.T, h home) {
		page := html.UnescapeString(h.anna.Browser().Get(webhookPages + h.hook.ID).Body)
		examples := receiver.Kinds[0].Handover(receiver.Target{}).Examples
		Equal(t, "examples", len(examples), 3)
		for _, example := range examples {
			if !strings.Contains(page, example.Text) {
				t.Errorf("the page lacks %s", example.FileName)
			}
			if !strings.Contains(string(manual), "\n"+example.Text+"```\n") {
				t.Errorf("the manual lacks %s", example.FileName)
			}
		}
	})
}
