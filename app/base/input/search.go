package input

import "strings"

var umlauts = strings.NewReplacer("ä", "ae", "ö", "oe", "ü", "ue", "ß", "ss")

// Searchable is [Fold] with umlauts spelt out, so that "mueller" finds "Müller" and the other way round.
// The result is stored, so a change to it needs a migration.
func Searchable(s string) string { return umlauts.Replace(Fold(s)) }
