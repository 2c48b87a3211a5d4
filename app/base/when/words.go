package when

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Kind says what a word is made of.
type Kind uint8

// The kinds of word.
const (
	Mark Kind = iota + 1
	Letters
	Digits
)

// Gap is the white space before a word.
type Gap uint8

// The gaps, from narrow to wide.
const (
	Glued Gap = iota
	Space
	Wide // a tab or several spaces, as between columns
	NewLine
	EmptyLine
)

// Word is a run of letters, a run of digits, or one other character.
type Word struct {
	// Text is in lower case, with ae for ä, ss for ß, and a hyphen for any dash.
	Text string
	// Start and End are its place in the text that was split, in bytes.
	Start, End int32
	Kind       Kind
	Gap        Gap
	Capital    bool
}

// Words is a text, or the rest of one.
type Words []Word

// At returns a word, or an empty one beyond either end.
func (w Words) At(i int) Word {
	if i < 0 || i >= len(w) {
		return Word{Gap: EmptyLine}
	}
	return w[i]
}

// glued reports whether a word is one of some marks, with no space before it.
func (w Words) glued(i int, marks string) bool {
	word := w.At(i)
	return word.Kind == Mark && word.Gap == Glued && strings.Contains(marks, word.Text)
}

// Apart reports whether w[from:to] stands by itself, and is no part of
// something longer such as RE-2027-01-15, 10.1.27.5 or Montags-Kurs.
func (w Words) Apart(from, to int) bool {
	const joints = "-/_.,:@=+\\'"
	joins := func(inner, joint, outer Word) bool {
		switch {
		case joint.Kind != Mark:
			return true
		case !strings.Contains(joints, joint.Text) || outer.Kind == Mark:
			return false
		case joint.Text == "," || joint.Text == ":": // "Frist:15.1." only lacks a space
			return inner.Kind == Digits && outer.Kind == Digits
		}
		return true
	}
	attached := func(i int) Word { // a mark stands in for white space
		if w.At(i).Gap != Glued {
			return Word{Kind: Mark}
		}
		return w[i]
	}
	before := Word{Kind: Mark}
	if w.At(from-1).Gap == Glued {
		before = w.At(from - 2)
	}
	return (w.At(from).Gap != Glued || !joins(w[from], w.At(from-1), before)) &&
		(w.At(to).Gap != Glued || !joins(w[to-1], w[to], attached(to+1)))
}

// Split cuts a text into words. It drops invisible characters, and joins a word
// that is hyphenated at the end of a line.
func Split(text string) Words {
	words := make(Words, 0, len(text)/3+1)
	var folded strings.Builder // one buffer for all words' texts
	folded.Grow(len(text))
	for at, gap := 0, EmptyLine; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		kind := kindOf(r)
		if kind == 0 {
			gap = gap.widened(r, text[at+size:])
			at += size
			continue
		}
		start, from := at, folded.Len()
		if kind == Mark {
			fold(&folded, r)
			at += size
		} else {
			at = foldRun(&folded, text, at, kind)
		}
		//nolint:gosec // callers pass a line or a letter, far below 2 GB
		words = append(words, Word{folded.String()[from:], int32(start), int32(at), kind, gap, unicode.IsUpper(r)})
		gap = Glued
	}
	return words
}

// kindOf returns 0 for white space and for what is invisible.
func kindOf(r rune) Kind {
	switch {
	case 'a' <= r && r <= 'z', 'A' <= r && r <= 'Z':
		return Letters
	case '0' <= r && r <= '9', '０' <= r && r <= '９':
		return Digits
	case r <= ' ':
		return 0
	case r < utf8.RuneSelf:
		return Mark
	case unicode.IsLetter(r), unicode.Is(unicode.Mn, r):
		return Letters
	case unicode.IsSpace(r), unicode.Is(unicode.Cf, r):
		return 0
	}
	return Mark
}

// widened returns the gap after one more blank character, which rest follows.
func (g Gap) widened(r rune, rest string) Gap {
	switch {
	case r == ' ' && g == Glued:
		return Space
	case r == '\r' && strings.HasPrefix(rest, "\n"), unicode.Is(unicode.Cf, r):
		return g
	case r == '\n', r == '\r', r == '\f', r == '\u2028':
		return min(max(g+1, NewLine), EmptyLine)
	case r == '\t', g == Space:
		return max(g, Wide)
	}
	return max(g, Space)
}

// foldRun folds the letters or digits that begin at a place, and returns where they end.
func foldRun(folded *strings.Builder, text string, at int, kind Kind) int {
	for at < len(text) {
		if c := text[at]; kind == Letters && 'a' <= c && c <= 'z' { // most of any text
			folded.WriteByte(c)
			at++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		switch {
		case r == ' ':
			return at
		case kindOf(r) == kind:
			fold(folded, r)
		case kind == Letters && hyphenation(r, text[at+size:]) > 0:
			size += hyphenation(r, text[at+size:])
		case r < utf8.RuneSelf || !unicode.Is(unicode.Cf, r):
			return at
		}
		at += size
	}
	return at
}

// hyphenation returns the length of the line break after a hyphen, if the word goes on behind it.
func hyphenation(r rune, rest string) int {
	if r != '-' && r != '\u00ad' && r != '‐' && r != '‑' && r != '¬' {
		return 0
	}
	next := strings.TrimLeft(rest, " \t\r\n")
	blank := rest[:len(rest)-len(next)]
	if first, _ := utf8.DecodeRuneInString(next); !unicode.IsLower(first) || !strings.ContainsAny(blank, "\r\n") {
		return 0
	}
	return len(blank)
}

func fold(folded *strings.Builder, r rune) {
	switch r = unicode.ToLower(r); {
	case r < utf8.RuneSelf:
		folded.WriteRune(r)
	case r == 'ä':
		folded.WriteString("ae")
	case r == 'ö':
		folded.WriteString("oe")
	case r == 'ü':
		folded.WriteString("ue")
	case r == 'ß':
		folded.WriteString("ss")
	case r == '\u0308': // the dots of an umlaut that is stored in two parts
		folded.WriteByte('e')
	case r == '’':
		folded.WriteByte('\'')
	case r == '−', unicode.Is(unicode.Pd, r):
		folded.WriteByte('-')
	default: // ligatures and wide characters become plain ones
		folded.WriteString(norm.NFKC.String(string(r)))
	}
}

// Set is a list of words, spelt as [Word.Text] is.
type Set map[string]bool

// NewSet splits a list at white space.
func NewSet(list string) Set {
	set := Set{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// numbered gives the spellings of each thing, which spaces divide, that thing's place in the list, from 1.
func numbered(things ...string) map[string]int {
	numbers := map[string]int{}
	for i, spellings := range things {
		for word := range strings.FieldsSeq(spellings) {
			numbers[word] = i + 1
		}
	}
	return numbers
}
