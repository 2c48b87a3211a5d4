package letter

import (
	"strings"
	"unicode/utf8"
)

// mended undoes the usual slips of text recognition: „3l.O1.2O27“, „31 .01,2027“, „zah1bar“.
// Every word keeps its place, so that the letter can be quoted as it is.
func mended(text string) string {
	b := []byte(text)
	for at := 1; at < len(b)-1; at++ {
		switch c := b[at]; {
		case c > 'I':
		case isLower(b[at+1]) && c == 'I' && isLower(b[at-1]), c == '1' && standsForL(b, at):
			b[at] = 'l'
		case isLower(b[at+1]) && c == '0' && isLetter(b[at-1]):
			b[at] = 'o'
		case c == '.' && b[at-1] == '.' && b[at+1] == '.': // dots that lead the eye to a value
			for at--; at < len(b) && b[at] == '.'; at++ {
				b[at] = ' '
			}
		case isDigit(c):
			at = mendNumber(b, at)
		}
	}
	return string(b)
}

// standsForL tells the 1 of „zah1bar“, „fä11ig“ and „Apri1“ from a digit.
func standsForL(b []byte, at int) bool {
	before, after := b[at-1], b[at+1]
	if after == '1' && at+2 < len(b) {
		return isLower(b[at+2]) && (isLower(before) || before >= utf8.RuneSelf)
	}
	return isLetter(before) && isLower(after) || after == ' ' && strings.IndexByte("aei", before) >= 0
}

const lookalikes, meant = "OolI|SB", "0011158"

// mendNumber mends the run of digits, their lookalikes and dots around a digit, and returns where it ends.
func mendNumber(b []byte, at int) (end int) {
	belongs := func(c byte) bool { return isDigit(c) || c == '.' || c == ',' || strings.IndexByte(lookalikes, c) >= 0 }
	start := at
	for start > 0 && at-start < len("1O.O") && belongs(b[start-1]) {
		start--
	}
	for end = at; end < len(b); end++ {
		if b[end] == ' ' && end+2 < len(b) && isDigit(b[end-1]) && b[end+1] == '.' && belongs(b[end+2]) {
			b[end], b[end+1] = '.', ' '
		}
		if !belongs(b[end]) {
			break
		}
	}
	if start > 0 && isLetter(b[start-1]) { // they are the end of a word
		start = at
	}
	if end < len(b) && isLetter(b[end]) {
		return end
	}
	run := b[start:end]
	for i, c := range run {
		if k := strings.IndexByte(lookalikes, c); k >= 0 && (c != '|' || i > 0 && i < len(run)-1) {
			run[i] = meant[k]
		}
	}
	if shaped(run, "00,00,0000") {
		run[2], run[5] = '.', '.'
	}
	if start > 1 && shaped(b[start-2:end], "0 0,00,0000") && b[start-2] <= '3' &&
		(start == 2 || !isDigit(b[start-3]) && b[start-3] != ',') { // „3 1.01.2027“
		b[start-2], b[start-1] = ' ', b[start-2]
	}
	return end
}

// shaped reports whether text begins like a shape, in which 0 is any digit, and a comma a comma or a dot.
func shaped(text []byte, shape string) bool {
	if len(text) < len(shape) {
		return false
	}
	for i, c := range []byte(shape) {
		if text[i] != c && (c != '0' || !isDigit(text[i])) && (c != ',' || text[i] != '.') {
			return false
		}
	}
	return true
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isLetter(c byte) bool { return isLower(c) || 'A' <= c && c <= 'Z' }
