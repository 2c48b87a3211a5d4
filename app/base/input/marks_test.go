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

func TestPastedTextIsTheSameAsTyped(t *testing.T) {
	for pasted, typed := range map[string]string{
		"Haftpﬂicht\u00adversicherung":    "Haftpflichtversicherung",
		"Kfz\u2011Steuer 89\u202f€\u00a0": "Kfz-Steuer 89 €",
		"Mu\u0308ller":                    "Müller",
		"\u202aZahn\u200barzt\u202c":      "Zahnarzt",
		"👩\u200d👧 Mo – Fr „Kita“":         "👩\u200d👧 Mo – Fr „Kita“",
	} {
		if got, err := Required("titel", pasted, MaxName); got != typed || err != nil {
			t.Errorf("%+q gives %+q and %v, want %+q", pasted, got, err, typed)
		}
		if Fold(pasted) != Fold(typed) {
			t.Errorf("%+q is not found as %+q", pasted, typed)
		}
	}
	for pasted, typed := range map[string]string{
		"2027–01–31": "2027-01-31", "»http://ofﬁce\u2011nas.lan«": "http://office-nas.lan",
		"31.\u200901.\u00a02027": "31. 01. 2027", "Zählwerk – Haus": "Zählwerk – Haus",
	} {
		if got := Unquote(pasted); got != typed {
			t.Errorf("the value %+q gives %+q, want %+q", pasted, got, typed)
		}
	}
	const password = "ﬁsh\u00a0and\u00adchips"
	if got, _ := Password("passwort", password, MaxName); got != password {
		t.Errorf("a password becomes %+q", got)
	}
}

func TestNumbersAndTruthsInTheirUsualSpellings(t *testing.T) {
	for text, want := range map[string]int{" 3 ": 3, "+3": 3, "3.0": 3, "3,00": 3, "\u200e03": 3, "−3": -3} {
		if got, ok := Whole(text); got != want || !ok {
			t.Errorf("%+q gives %d, %v", text, got, ok)
		}
	}
	for _, text := range []string{"", "1.000", "1,000", "2.5", "0x10", "NaN", "99999999999"} {
		if got, ok := Whole(text); ok {
			t.Errorf("%+q is taken as %d", text, got)
		}
	}
	for text, want := range map[string]bool{"True": true, " ON ": true, "Ja": true, "False": false, "0": false} {
		if got, ok := Truth(text); got != want || !ok {
			t.Errorf("%+q gives %v, %v", text, got, ok)
		}
	}
	for _, text := range []string{"", "2", "None", "unavailable", "unknown"} {
		if got, ok := Truth(text); ok {
			t.Errorf("%+q is taken as %v", text, got)
		}
	}
}
