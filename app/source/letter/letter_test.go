package letter_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"zaehlwerk/app/source/letter"
)

// sample is a made-up letter. In testdata, each begins with a line "== name | answer".
// The answer is a day, a day and "early", or "none". Letters and answers are model-labelled.
type sample struct{ name, want, text string }

func samples(t testing.TB) (all []sample) {
	files, _ := filepath.Glob("testdata/*.txt") // the pattern is well-formed
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, part := range strings.Split("\n"+string(content), "\n== ")[1:] {
			head, text, _ := strings.Cut(part, "\n")
			name, want, _ := strings.Cut(head, " | ")
			all = append(all, sample{name, want, text})
		}
	}
	if len(all) == 0 {
		t.Fatal("testdata holds no letters")
	}
	return all
}

func answer(text string) (answer, words string) {
	s, ok := letter.Deadline(text)
	switch {
	case !ok:
		return "none", ""
	case s.Early:
		return string(s.Day) + " early", s.Words
	}
	return string(s.Day), s.Words
}

func collapsed(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	return strings.Join(lines, "\n")
}

func TestEachLetterGivesItsDeadlineHoweverItsTextIsStored(t *testing.T) {
	forms := map[string]func(string) string{
		"as written":        func(text string) string { return text },
		"CRLF":              strings.NewReplacer("\n", "\r\n").Replace,
		"umlauts in parts":  norm.NFD.String,
		"typeset":           strings.NewReplacer("m ", "m\u00a0", "fi", "ﬁ", "ll", "l\u00adl", " - ", " – ").Replace,
		"without the gaps":  collapsed, // as Paperless stores a scan
		"with a slip or so": strings.NewReplacer(".2027", ".2O27", "ahl", "ah1", "fällig", "fallig").Replace,
	}
	for _, s := range samples(t) {
		for name, form := range forms {
			if got, words := answer(form(s.text)); got != s.want {
				t.Errorf("%s, %s: got %s (%s), want %s", s.name, name, got, words, s.want)
			}
		}
	}
}

func TestTheReasonIsTheLettersOwnWords(t *testing.T) {
	for text, want := range map[string]string{
		"Der Betrag ist zahlbar bis zum 31.01.2027. Danke.":       "zahlbar bis zum 31.01.2027",
		"Bitte über-\nweisen Sie 20 € bis\nzum 31.01.2027 an uns": "Bitte überweisen Sie 20 € bis zum 31.01.2027",
		"Der Beitrag ist am 1. März 2027 fällig.":                 "am 1. März 2027 fällig",
		"Nr.  Fällig am    Betrag\n17   31.01.2027   20,00":       "Fällig am 31.01.2027",
		"Datum: 4.1.2027\nZahlungsziel: 14 Tage":                  "Zahlungsziel: 14 Tage",
	} {
		if _, got := answer(text); got != want {
			t.Errorf("%q is quoted as %q, want %q", text, got, want)
		}
	}
}

func TestTextPastTheLimitIsNotRead(t *testing.T) {
	const deadline = "Zahlbar bis 31.01.2027.\n"
	filling := filled("Text. ")
	if got, _ := answer(deadline + filling); got != "2027-01-31" {
		t.Errorf("at the start: %s", got)
	}
	if got, _ := answer(filling + deadline); got != "none" {
		t.Errorf("past the limit: %s", got)
	}
}

func FuzzDeadline(f *testing.F) {
	for _, s := range samples(f) {
		f.Add(s.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s, ok := letter.Deadline(text)
		if !ok {
			return
		}
		if _, err := time.Parse(time.DateOnly, string(s.Day)); err != nil {
			t.Errorf("%q is no day", s.Day)
		}
		if s.Words == "" || !utf8.ValidString(s.Words) || utf8.RuneCountInString(s.Words) > 81 ||
			strings.ContainsFunc(s.Words, unicode.IsControl) {
			t.Errorf("%q is no short line", s.Words)
		}
	})
}

func filled(piece string) string { return strings.Repeat(piece, letter.MaxText/len(piece)+1) }

func BenchmarkDeadline(b *testing.B) {
	var letters strings.Builder
	for _, s := range samples(b) {
		letters.WriteString(s.text)
	}
	const terms = "Der Versicherer kann den Vertrag nach den gesetzlichen Vorschriften anpassen, wenn sich die\n" +
		"Umstände wesentlich ändern. Näheres regelt § 12 Abs. 3 dieser Bedingungen für alle Beteiligten.\n"
	for name, text := range map[string]string{
		"a letter with long terms": samples(b)[0].text + filled(terms),
		"a thousand letters":       filled(letters.String()),
		"nothing but deadlines":    filled("zahlbar bis 31.01.2027 "),
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				letter.Deadline(text)
			}
		})
	}
}
