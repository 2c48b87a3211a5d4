package mail_test

import (
	"testing"

	"zaehlwerk/app/transport/mail"
)

func TestAnAddressIsReadAsPeopleWriteIt(t *testing.T) {
	for typed, name := range map[string]string{
		"post@example.org": "", "< post@example.org >": "", "mailto:post@example.org": "",
		"Zählwerk < post@example.org >":         "Zählwerk",
		"Muster, Erika <post@example.org>":      "Muster, Erika",
		"„Haus“\u00a0<mailto:post@example.org>": "Haus",
		`"Muster, Erika" <post@example.org>`:    "Muster, Erika",
	} {
		got, ok := mail.ParseAddress(typed)
		if !ok || got.Address != "post@example.org" || got.Name != name {
			t.Errorf("%+q gives %+v, want the name %q", typed, got, name)
		}
	}
	for _, typed := range []string{"", "post", "Haus <post@>", "a@example.org, b@example.org"} {
		if got, ok := mail.ParseAddress(typed); ok {
			t.Errorf("%+q is taken as %+v", typed, got)
		}
	}
}
