package entry

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/base/table"
)

// role is what a table's column says of an entry.
type role int

const (
	titleRole role = iota
	dateRole
	repeatRole
	noteRole
	kindRole
	doneRole
	leadRole
	everyRole
	unitRole
	// Only the export has these. They keep their names, since a household's own "ID" is a note.
	accountRole
	idRole
	doerRole
	firstDateRole
)

// headings has each role's headings as [plain] spells them, the most telling first.
var headings = map[role][]string{
	titleRole: strings.Fields(`titel title aufgabe task todo betreff subject bezeichnung was what eintrag entry item
		content vertrag vertraege contract name summary thema posten abo subscription versicherung insurance rechnung
		bill beschreibung description anbieter provider firma company`),
	dateRole: strings.Fields(`faellig faelligam faelligkeit faelligkeitsdatum faelligbis due duedate dueon dueby
		deadline kuendigenbis kuendbarbis kuendigungbis kuendigungstermin kuendigungsfrist cancelby zahlbarbis frist
		stichtag termin naechstertermin naechstezahlung naechstefaelligkeit nextpayment ablauf ablaufdatum laeuftab
		gueltigbis validuntil expires expiry expirydate renewal renewaldate vertragsende laufzeitende ende enddatum
		end enddate bis biswann until wann when datum date`),
	repeatRole: strings.Fields(`wiederholung wiederholen wiederkehrend rhythmus turnus intervall haeufigkeit wieoft
		zyklus repeat repeats recurrence recurring interval frequency cycle`),
	noteRole: strings.Fields(`notiz notizen note notes bemerkung bemerkungen anmerkung kommentar comment comments
		beschreibung description`),
	kindRole:  {"art", "kind", "typ", "type"},
	doneRole:  {"erledigt", "done", "completed", "bezahlt", "paid", "status"},
	leadRole:  {"vorlauf", "vorlaufintagen", "vorlauftage", "leadtime", "leadtimeindays"},
	everyRole: {"alle", "every"},
	unitRole:  {"einheit", "unit"},
}

// How often one pays is a repeat only beside the day of a payment, and not beside the end of a contract.
var (
	paymentDayHeadings = strings.Fields(`faellig faelligam faelligkeit faelligkeitsdatum naechstefaelligkeit
		naechstezahlung naechsteabbuchung due duedate dueon nextdue nextpayment`)
	paymentCycleHeadings = strings.Fields(`zahlweise zahlungsweise zahlungsrhythmus zahlungsintervall zahlungsturnus
		zahlung abbuchung billingcycle billing paymentfrequency payment`)
)

var exportHeadings = map[role]string{
	accountRole: "benutzer", idRole: "id", doerRole: "erledigtvon", firstDateRole: "erstertermin",
}

var (
	remark = regexp.MustCompile(`\(.*\)`)
	// pastHeading is above dates that nobody must be reminded of.
	pastHeading = regexp.MustCompile(`beginn|start|seit|since|abschluss|abgeschlossen|erstellt|created|gekauft|` +
		`letzte|last|erledigt|bezahlt|done|paid`)
)

// plain reduces a heading to its letters: "Fällig am (TT.MM.)" is "faelligam".
func plain(text string) string {
	text = input.Searchable(remark.ReplaceAllString(text, ""))
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }), "")
}

// headingRow returns the index of the row of headings, or -1. Above it may stand a title, or notes on an export.
func headingRow(rows []table.Row) int {
	best, mostKnown := -1, 0
	onlyCaptionsAbove := true
	for i, row := range rows[:min(len(rows), table.MaxHeadRows)] {
		known, filled := 0, 0
		for _, cell := range row.Cells {
			if cell != "" {
				filled++
			}
			if isHeading(cell) {
				known++
			}
		}
		// One known word may as well be an entry's title, as "Versicherung" often is.
		likely := known > 1 || filled > 1 && onlyCaptionsAbove || i == 0 && isLoneHeading(row.Cell(0))
		if known > mostKnown && likely && !slices.ContainsFunc(row.Cells, startsWithDigit) {
			best, mostKnown = i, known
		}
		onlyCaptionsAbove = onlyCaptionsAbove && filled == 1
	}
	return best
}

func isHeading(cell string) bool {
	name := plain(cell)
	for _, names := range headings {
		if slices.Contains(names, name) {
			return true
		}
	}
	return false
}

// isLoneHeading knows the headings that nobody would write into a plain list as a thing to do.
func isLoneHeading(cell string) bool {
	return slices.Contains([]string{"titel", "title", "aufgabe", "task", "todo", "name"}, plain(cell))
}

// startsWithDigit tells a date or an amount from a heading. A year may head a column.
func startsWithDigit(cell string) bool {
	return cell != "" && unicode.IsDigit(rune(cell[0])) && len(cell) != len("2027")
}

// layout is a table whose columns have been given their roles.
type layout struct {
	today calendar.Day
	// head has no cells if the table has no headings.
	head  table.Row
	rows  []table.Row
	width int
	// columns has the roles that a column was found for.
	columns map[role]int
	// dateOrder turns a match of eitherFirst into day.month.year. It is empty unless the dates themselves show it.
	dateOrder string
}

func layoutOf(t table.Table, today calendar.Day) layout {
	l := layout{today: today, rows: t.Rows, columns: map[role]int{}}
	if i := headingRow(t.Rows); i >= 0 {
		l.head, l.rows = t.Rows[i], t.Rows[i+1:]
	}
	ragged := false
	for _, row := range t.Rows {
		ragged = ragged || len(row.Cells) != len(t.Rows[0].Cells)
		l.width = max(l.width, len(row.Cells))
	}
	if l.width > 1 {
		l.findDate()
	}
	if len(l.head.Cells) <= 1 && t.Lines != nil && (ragged || !l.has(dateRole)) {
		return layoutOf(table.Table{Rows: t.Lines}, today) // the commas are those of sentences
	}
	l.takeUnknownHeadings()
	l.findDateOrder()
	l.findOthers()
	return l
}

func (l *layout) has(r role) bool {
	_, found := l.columns[r]
	return found
}

// cell returns a row's cell for a role. It is empty if no column has that role.
func (l *layout) cell(row table.Row, r role) string {
	if !l.has(r) {
		return ""
	}
	return row.Cell(l.columns[r])
}

// free returns the columns that have no role yet.
func (l *layout) free() (columns []int) {
	taken := make([]bool, l.width)
	for _, column := range l.columns {
		taken[column] = true
	}
	for column := range l.width {
		if !taken[column] {
			columns = append(columns, column)
		}
	}
	return columns
}

// headed returns the free columns that have one of the headings, in the order of those.
func (l *layout) headed(names ...string) []int {
	rank := func(column int) int { return slices.Index(names, plain(l.head.Cell(column))) }
	columns := slices.DeleteFunc(l.free(), func(column int) bool { return rank(column) < 0 })
	slices.SortStableFunc(columns, func(a, b int) int { return rank(a) - rank(b) })
	return columns
}

// assign gives a role to the first of the columns that suits, unless the role is taken.
func (l *layout) assign(r role, columns []int, suits func(column int) bool) {
	if i := slices.IndexFunc(columns, suits); i >= 0 && !l.has(r) {
		l.columns[r] = columns[i]
	}
}

func always(int) bool { return true }

// count returns how many of a column's filled cells pass a test, and how many it tried. A sample is enough to tell.
func (l *layout) count(column int, test func(string) bool) (passed, tried int) {
	const sample = 100
	for _, row := range l.rows {
		if cell := row.Cell(column); !isVoid(cell) && tried < sample {
			tried++
			if test(cell) {
				passed++
			}
		}
	}
	return passed, tried
}

// mostly suits a column in which at least half of the filled cells pass a test.
func (l *layout) mostly(test func(string) bool) func(column int) bool {
	return func(column int) bool {
		passed, tried := l.count(column, test)
		return passed > 0 && 2*passed >= tried
	}
}

// only suits a column in which no filled cell fails a test.
func (l *layout) only(test func(string) bool) func(column int) bool {
	return func(column int) bool {
		return !slices.ContainsFunc(l.rows, func(row table.Row) bool {
			return !isVoid(row.Cell(column)) && !test(row.Cell(column))
		})
	}
}

// findDate goes by heading and contents, since "Frist" may as well stand above "3 Monate".
func (l *layout) findDate() {
	dateOf := func(cell string) calendar.Day {
		day, _ := cellDate(cell, l.today) // anything else has no date
		return day
	}
	isDate := func(cell string) bool { return dateOf(cell) != "" || looksLikeDate(cell) }
	coming := func(column int) int {
		n, _ := l.count(column, func(cell string) bool { return dateOf(cell) >= l.today })
		return n
	}
	headed := l.headed(headings[dateRole]...)
	l.assign(dateRole, headed, l.mostly(isDate))
	if l.has(dateRole) {
		return
	}
	others := slices.DeleteFunc(l.free(), func(column int) bool {
		return pastHeading.MatchString(plain(l.head.Cell(column))) || !l.mostly(isSurelyDate)(column)
	})
	slices.SortStableFunc(others, func(a, b int) int { return coming(b) - coming(a) })
	l.assign(dateRole, others, always)
	// What cannot be read under such a heading is refused with its row, unless it is a period of notice.
	l.assign(dateRole, headed, func(column int) bool { return !l.mostly(isPeriod)(column) })
}

// takeUnknownHeadings takes a first row for headings if it has words where the others have dates.
func (l *layout) takeUnknownHeadings() {
	if l.head.Cells != nil || !l.has(dateRole) {
		return
	}
	first := l.rows[0]
	cell := l.cell(first, dateRole)
	_, err := cellDate(cell, l.today)
	if err != nil && !strings.ContainsFunc(cell, unicode.IsDigit) {
		l.head, l.rows = first, l.rows[1:]
		clear(l.columns)
		l.findDate()
	}
}

// findDateOrder lets 1/31/2027 show that 2/3/2027 in the same column is in February.
func (l *layout) findDateOrder() {
	var dayFirst, monthFirst bool
	for _, row := range l.rows {
		if parts := eitherFirst.FindStringSubmatch(withoutTime(l.cell(row, dateRole))); parts != nil {
			first, _ := input.Whole(parts[1])
			second, _ := input.Whole(parts[2])
			dayFirst, monthFirst = dayFirst || first > 12, monthFirst || second > 12
		}
	}
	switch {
	case dayFirst && !monthFirst:
		l.dateOrder = "$1.$2.$3"
	case monthFirst && !dayFirst:
		l.dateOrder = "$2.$1.$3"
	}
}

func (l *layout) findOthers() {
	if len(l.headed(exportHeadings[doerRole])) > 0 && len(l.headed(exportHeadings[accountRole])) > 0 {
		for r, name := range exportHeadings {
			l.assign(r, l.headed(name), always)
		}
	}
	l.assign(titleRole, l.headed(headings[titleRole]...), l.mostly(func(string) bool { return true }))
	l.assign(kindRole, l.headed(headings[kindRole]...), l.only(isKind))
	l.assign(doneRole, l.headed(headings[doneRole]...), l.only(isTick))
	l.assign(leadRole, l.headed(headings[leadRole]...), l.only(isNumber))
	if len(l.headed(headings[everyRole]...)) > 0 && len(l.headed(headings[unitRole]...)) > 0 {
		l.assign(everyRole, l.headed(headings[everyRole]...), always)
		l.assign(unitRole, l.headed(headings[unitRole]...), always)
	}
	l.assign(repeatRole, l.headed(headings[repeatRole]...), always)
	if slices.Contains(paymentDayHeadings, plain(l.cell(l.head, dateRole))) {
		l.assign(repeatRole, l.headed(paymentCycleHeadings...), l.only(isRepeat))
	}
	if l.head.Cells == nil && l.has(dateRole) {
		l.assign(repeatRole, l.free(), l.mostly(isRepeat))
	}
	l.assign(titleRole, l.free(), l.mostly(isWords))
	l.assign(titleRole, l.free(), always)
	l.assign(noteRole, l.headed(headings[noteRole]...), always)
}
