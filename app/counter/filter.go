package counter

// Filter chooses rows. The zero value chooses all.
type Filter struct {
	// Number keeps the rows that count in it.
	Number Name
	// Counting keeps those that count in any number, and Later those that count in none.
	Counting, Later bool
	// Search keeps the items whose title, sender or note it matches.
	Search Search
}

func (f Filter) keeps(counts Numbers) bool {
	switch {
	case f.Number != "":
		return counts.Get(f.Number) > 0
	case f.Later:
		return counts.IsZero()
	}
	return !f.Counting || !counts.IsZero()
}

// candidates is a condition in SQL, with today as ?1, that spares reading most of a long list.
// It must hold for every item that the filter keeps; [Item.Counts] still decides. For Later it is exact.
func (f Filter) candidates() string {
	const (
		beyondLead = `(due > ?1 AND due > date(?1, lead || ' days'))`
		onlyByDate = `(repeats OR NOT (mail OR to_do))`
	)
	switch {
	case f.Number == NewMail:
		return `mail`
	case f.Number == ToDo:
		return `to_do`
	case f.Number == Upcoming:
		return `due >= ?1 AND NOT ` + beyondLead
	case f.Number == Overdue:
		return `due != '' AND due < ?1`
	case f.Later:
		return `(rest > ?1 OR ` + onlyByDate + ` AND ` + beyondLead + `)`
	case f.Counting:
		return `rest <= ?1 AND NOT (` + onlyByDate + ` AND ` + beyondLead + `)`
	}
	return `TRUE`
}
