package input

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// Three digits after a point or comma are left out: "1.000" is a thousand in German, and one in English.
var spelledNumber = regexp.MustCompile(`^[+-]?\d+([.,]\d\d?)?$`)

// Number reads a number as people and templates write it.
func Number(raw string) (number float64, ok bool) {
	text := Unquote(raw)
	if !spelledNumber.MatchString(text) {
		return 0, false
	}
	number, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return number, err == nil
}

// Whole is [Number] for a number without a fraction, which "3.0" is too.
func Whole(raw string) (whole int, ok bool) {
	number, ok := Number(raw)
	if !ok || number != math.Trunc(number) || math.Abs(number) > math.MaxInt32 {
		return 0, false
	}
	return int(number), true
}

// Truth reads yes or no in any of the usual spellings.
func Truth(raw string) (truth, ok bool) {
	switch Fold(Unquote(raw)) {
	case "true", "1", "1.0", "yes", "on", "wahr", "ja", "an":
		return true, true
	case "false", "0", "0.0", "no", "off", "falsch", "nein", "aus":
		return false, true
	}
	return false, false
}
