// Package input cleans text as people type and paste it.
package input

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"zaehlwerk/app/base/fault"
)

// MaxName is the longest name of anything, in characters.
const MaxName = 80

// Trim drops the white space around s, with the invisible marks that come
// along when text is copied from a web page or a Windows file. Stored passwords
// went through it, so it must never drop more.
func Trim(s string) string {
	return strings.TrimFunc(s, func(r rune) bool {
		return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b'
	})
}

// Unquote cleans a pasted value that is no prose, such as an address, a token, a
// date or a setting: it drops white space, invisible marks and one pair of quotes.
// A path keeps the marks inside it, since a folder's name may hold one.
func Unquote(s string) string {
	s = trimBlank(withoutQuotes(trimBlank(s)))
	if strings.HasPrefix(s, "/") {
		return s
	}
	return plainValue(s)
}

// isMark reports a character that takes no room, such as a mark of direction or a soft hyphen.
func isMark(r rune) bool {
	return unicode.In(r, unicode.Cf, unicode.Other_Default_Ignorable_Code_Point)
}

func trimBlank(s string) string {
	return strings.TrimFunc(s, func(r rune) bool { return unicode.IsSpace(r) || isMark(r) })
}

// IsBlank reports whether text shows nothing.
func IsBlank(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool {
		return !unicode.IsSpace(r) && !isMark(r) && !unicode.Is(unicode.Variation_Selector, r)
	})
}

// visible leaves broken UTF-8 as it is, for [Verbatim] to refuse.
func visible(s string) string {
	return strings.Join(strings.FieldsFunc(s, isMark), "")
}

var quotes = [][2]string{
	{`"`, `"`}, {"'", "'"}, {"„", "“"}, {"“", "”"}, {"‚", "‘"}, {"‘", "’"}, {"»", "«"}, {"«", "»"}, {"<", ">"},
}

// Quoted reports whether a value stands in a pair of quotes.
func Quoted(s string) bool { return withoutQuotes(s) != s }

func withoutQuotes(s string) string {
	for _, pair := range quotes {
		inner, opens := strings.CutPrefix(s, pair[0])
		inner, closes := strings.CutSuffix(inner, pair[1])
		if opens && closes {
			return inner
		}
	}
	return s
}

// tokenLead is what comes along when a token is copied from a manual or a script.
var tokenLead = regexp.MustCompile(`(?i)^(authorization:\s*)?((token|bearer):?\s+)*`)

// Token is Unquote for a token. It also drops a header's name and scheme before it.
func Token(s string) string { return Unquote(tokenLead.ReplaceAllString(Unquote(s), "")) }

// Optional cleans one line of text of at most limit characters.
func Optional(field, raw string, limit int) (string, error) {
	if IsBlank(raw) {
		return "", nil
	}
	return Required(field, raw, limit)
}

// Required is Optional for text that must not be empty.
func Required(field, raw string, limit int) (string, error) {
	return Password(field, Plain(raw), limit)
}

// Password is Required for a secret that people choose. Stored ones went
// through it, so it must never change more than their Unicode form.
func Password(field, raw string, limit int) (string, error) {
	if IsBlank(raw) {
		return "", fault.Field(field, "input.missing")
	}
	return Verbatim(field, norm.NFC.String(raw), limit)
}

// Verbatim is Required for paths and tokens, whose Unicode form must stay as it is.
func Verbatim(field, raw string, limit int) (string, error) {
	s := Trim(raw)
	switch {
	case s == "":
		return "", fault.Field(field, "input.missing")
	case !utf8.ValidString(s):
		return "", fault.Field(field, "input.encoding")
	case utf8.RuneCountInString(s) > limit:
		return "", fault.Field(field, "input.too_long", strconv.Itoa(limit))
	case strings.ContainsFunc(s, unicode.IsControl):
		return "", fault.Field(field, "input.one_line")
	}
	return s, nil
}

// Choice finds raw among the options, whatever its letter case.
func Choice[T ~string](field, raw string, options ...T) (T, error) {
	names := make([]string, len(options))
	for i, option := range options {
		if Fold(visible(raw)) == Fold(string(option)) {
			return option, nil
		}
		names[i] = string(option)
	}
	return "", fault.Field(field, "input.choice", strings.Join(names, ", "))
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Newlines spells every kind of line end as "\n".
func Newlines(text string) string { return lineEnds.Replace(text) }

// Lines splits text at any kind of line end. Empty lines stay, so that an
// error can give the line's number.
func Lines(text string) []string { return strings.Split(Newlines(text), "\n") }

// List splits text at commas, semicolons and white space.
func List(text string) []string {
	return strings.FieldsFunc(Unquote(text), func(r rune) bool {
		return r == ',' || r == ';' || unicode.IsSpace(r)
	})
}

// Excerpt shortens a value for quoting in an error.
func Excerpt(s string) string { return Cut(s, MaxName) }

// Cut ends a text that has more than limit characters with an ellipsis.
func Cut(s string, limit int) string {
	if runes := []rune(s); len(runes) > limit {
		return string(runes[:limit]) + "…"
	}
	return s
}

// Or returns *given, or fallback for a field that was left out.
func Or[T any](given *T, fallback T) T {
	if given == nil {
		return fallback
	}
	return *given
}
