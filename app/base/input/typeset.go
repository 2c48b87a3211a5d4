package input

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Plain returns pasted text as it would have been typed. A typeset letter has
// ligatures, soft hyphens and spaces of many widths, and macOS spells "ü" as
// two characters. Line ends, dashes and quotation marks stay.
func Plain(s string) string { return norm.NFC.String(typeset.Replace(s)) }

// The joiners are not among the marks that are dropped: emoji and some scripts need them.
var typeset = strings.NewReplacer(
	"ﬀ", "ff", "ﬁ", "fi", "ﬂ", "fl", "ﬃ", "ffi", "ﬄ", "ffl", "ﬅ", "st", "ﬆ", "st",
	// hyphens
	"\u2010", "-", "\u2011", "-", "\u00ad", "",
	// spaces
	"\u00a0", " ", "\u2002", " ", "\u2003", " ", "\u2004", " ", "\u2005", " ", "\u2006", " ", "\u2007", " ",
	"\u2008", " ", "\u2009", " ", "\u200a", " ", "\u202f", " ", "\u3000", " ",
	// marks that allow or forbid a line break
	"\u200b", "", "\u2060", "", "\ufeff", "",
	// marks of direction, which Windows puts around dates and phone numbers
	"\u200e", "", "\u200f", "", "\u202a", "", "\u202b", "", "\u202c", "", "\u202d", "", "\u202e", "",
	"\u2066", "", "\u2067", "", "\u2068", "", "\u2069", "",
)

// smartPunctuation undoes what word processors and phones make of a hyphen and an apostrophe.
var smartPunctuation = strings.NewReplacer("–", "-", "−", "-", "’", "'")

// Fold makes texts comparable whatever their spacing, letter case and typesetting.
// Accounts are found by their stored folded names, so a change here needs a migration.
func Fold(s string) string {
	return strings.ToLower(smartPunctuation.Replace(strings.Join(strings.Fields(Plain(s)), " ")))
}

var umlauts = strings.NewReplacer("ä", "ae", "ö", "oe", "ü", "ue", "ß", "ss")

// Searchable is [Fold] with umlauts spelt out, so that "mueller" finds "Müller" and the other way round.
// The result is stored, so a change to it needs a migration.
func Searchable(s string) string { return umlauts.Replace(Fold(s)) }

// plainValue is Plain for a value that is no prose. In a single word, a dash was a hyphen.
func plainValue(s string) string {
	s = Plain(visible(s))
	if strings.ContainsFunc(s, unicode.IsSpace) {
		return s
	}
	return smartPunctuation.Replace(s)
}
