package letter

import (
	"slices"
	"strings"
	"unicode"

	"zaehlwerk/app/base/when"
)

// span is the words from one place up to, but without, another.
type span struct{ from, to int }

// longestSentence, in words, bounds the work for each date in a text without full stops.
const longestSentence = 120

var (
	abbreviations = when.NewSet(`nr no dr ca bzw ggf inkl zzgl gem abs str evtl einschl mr mrs ms z b d h s v i e u a
		mo di mi do fr st tel az vgl ref spaet`)
	// With a capital letter, these begin a sentence even where the line before has no full stop.
	openers = when.NewSet(`bitte der die das den wir ihr ihre ihren es bei gegen falls wenn sollten zahlbar faellig sehr
		liebe lieber vielen mit auf fuer nach im um ab als aus ohne ein eine diese dieser dieses unser unsere ich wer
		danach damit dazu hierfuer andernfalls please the we you your this if payment dear thank`)
)

// in returns the cues of some words.
func (l *letter) in(s span) (all cue) {
	for _, c := range l.cues[max(s.from, 0):min(s.to, len(l.cues))] {
		all |= c
	}
	return all
}

// gives reports whether a word gives any of some cues.
func (l *letter) gives(at int, c cue) bool { return at >= 0 && at < len(l.cues) && l.cues[at]&c != 0 }

// has reports whether any of some words is one of these.
func (l *letter) has(s span, texts ...string) bool {
	return slices.ContainsFunc(l.words[s.from:s.to], func(w when.Word) bool { return slices.Contains(texts, w.Text) })
}

// sentence returns the sentence that some words are part of. A line of a letterhead or a table is one too.
func (l *letter) sentence(s span) span {
	from, to := s.from, s.to
	for from > 0 && s.from-from < longestSentence/2 && !l.beginsSentence(from) {
		from--
	}
	for to < len(l.words) && to-s.to < longestSentence/2 && !l.beginsSentence(to) {
		to++
	}
	return span{from, to}
}

func (l *letter) beginsSentence(at int) bool {
	word, last := &l.words[at], &l.words[at-1]
	switch {
	case word.Gap == when.Glued, word.Kind == when.Letters && !word.Capital, word.Text == "(":
		return false
	case last.Text == "!", last.Text == "?":
		return true
	case last.Text == "." && l.words.At(at-2).Kind == when.Digits && len(l.words[at-2].Text) <= 2:
		if word.Gap >= when.NewLine && l.words.At(at-3).Kind == when.Digits { // the end of an IBAN
			return true
		}
		if _, end, ok := l.words.Date(max(at-3, 0)); ok && l.words.At(at-3).Kind == when.Letters && end >= at-1 {
			return word.Capital // "by March 5."
		}
		return word.Capital && openers[word.Text] // „bis 15.1. Ihre Antwort“ or „zum 1. Quartal“
	case last.Text == ".":
		abbreviates := abbreviations[l.words.At(at-2).Text] && l.words.At(at-3).Text != "/" // not „Mbit/s.“
		return (word.Capital || word.Gap >= when.NewLine) && !abbreviates
	case word.Gap < when.NewLine, l.gives(at-1, by), l.gives(at-1, on|within|filler) && !last.Capital, last.Text == ":":
		return false
	case word.Gap == when.EmptyLine, word.Capital && (openers[word.Text] || l.gives(at-1, net)):
		return true
	}
	return !l.prose(l.line(at-1)) || l.labelled(at)
}

// line returns the line that a word stands in, or as much of it as matters.
func (l *letter) line(at int) span { return l.around(at, when.NewLine) }

// cell is like line, and also ends at the space between columns.
func (l *letter) cell(at int) span { return l.around(at, when.Wide) }

func (l *letter) around(at int, border when.Gap) span {
	from, to := at, at+1
	for from > 0 && at-from < longestSentence/2 && l.words[from].Gap < border {
		from--
	}
	for to < len(l.words) && to-at < longestSentence/2 && l.words[to].Gap < border {
		to++
	}
	return span{from, to}
}

// prose reports whether a line reads like running text, by its words in lower case.
func (l *letter) prose(line span) bool {
	small := 0
	for at := line.from; at < line.to; at++ {
		if l.words[at].Kind == when.Letters && !l.words[at].Capital && !l.gives(at, by|on|otherDate|ownDate|due) {
			small++
		}
	}
	return small >= 2 || small == 1 && l.in(line)&(request|pay|act) != 0
}

// labelled reports whether a line begins like „Kundennummer: …“.
func (l *letter) labelled(at int) bool {
	for i := at + 1; i < min(at+4, len(l.words)) && l.words[i].Gap < when.NewLine; i++ {
		if l.words[i].Text == ":" && l.words[i-1].Kind != when.Digits {
			return true
		}
	}
	return false
}

// clause returns the part of a sentence, between commas, that some words stand in.
func (l *letter) clause(s, sentence span) span {
	from, to := max(s.from, sentence.from), s.to
	for from > sentence.from && !l.divides(from-1) {
		from--
	}
	for to < sentence.to && !l.divides(to) {
		to++
	}
	return span{from, to}
}

// divides reports whether a word ends a clause. The commas of „1,50“ and of „am 15.2., 15.5.“ do not.
func (l *letter) divides(at int) bool {
	switch l.words[at].Text {
	case ",":
		if l.words.At(at+1).Gap == when.Glued {
			return false
		}
		_, _, dateFollows := l.words.Date(at + 1)
		return !dateFollows
	case "oder", "or":
		return !l.gives(at+1, by) && l.words.At(at-1).Text != "schriftlich" // "on or before", „schriftlich oder …“
	case "and":
		return l.gives(at+1, writer)
	case ";", "andernfalls", "ansonsten", "sonst", "otherwise", "unless", "if":
		return true
	}
	return false
}

// quote returns some words as the letter spells them, on one line.
func (l *letter) quote(s span) string {
	var quoted strings.Builder
	for i, word := range l.words[s.from:s.to] {
		if i > 0 && word.Gap != when.Glued {
			quoted.WriteByte(' ')
		}
		for _, r := range l.text[word.Start:word.End] {
			if unicode.IsGraphic(r) && (word.Kind != when.Letters || unicode.IsLetter(r) || unicode.IsMark(r)) {
				quoted.WriteRune(r) // without what is left of a hyphenation
			}
		}
	}
	return quoted.String()
}
