package input

import "testing"

func TestPastedValuesLoseTheirInvisibleMarks(t *testing.T) {
	for pasted, want := range map[string]string{
		"anna@example.org\u200e":          "anna@example.org",
		"\u2066 „tk_a\u00adbc“ \u2069":    "tk_abc",
		"\u200e31.\u200e01.\u200e2027":    "31.01.2027",
		"Europe/\u200bBerlin\u3164":       "Europe/Berlin",
		"\u202a/srv/scans\u202c":          "/srv/scans",
		"/srv/\u200eWhatsApp Chat/in\r\n": "/srv/\u200eWhatsApp Chat/in",
		"M\xfcller\u200e":                 "M\xfcller",
	} {
		if got := Unquote(pasted); got != want {
			t.Errorf("%+q gives %+q, want %+q", pasted, got, want)
		}
	}
}

func TestAPasswordKeepsItsMarks(t *testing.T) {
	const password = "correct horse\u200e"
	if got := Trim(password); got != password {
		t.Errorf("got %+q, want %+q", got, password)
	}
}

func TestTextOfNothingButMarksIsMissing(t *testing.T) {
	for _, text := range []string{"\u200e", " \u2066\u2069 ", "\u00ad \u3164", "\ufe0f"} {
		if got, err := Required("titel", text, MaxName); err == nil {
			t.Errorf("%+q is taken as %+q", text, got)
		}
		if got, err := Optional("name", text, MaxName); got != "" || err != nil {
			t.Errorf("where it is optional, %+q gives %+q and %v", text, got, err)
		}
	}
}
