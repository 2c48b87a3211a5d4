package entry

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/base/table"
	"zaehlwerk/app/base/when"
)

// anyDay stands in for today where only the kind of a phrase matters.
const anyDay calendar.Day = "2027-01-01"

var (
	// timeOfDay ends a date that another program wrote. One with a time zone stays, and is refused.
	timeOfDay = regexp.MustCompile(`(?i)(,? +|T)\d{1,2}:\d\d(:\d\d)?( ?(uhr|am|pm))?$`)
	// digitsOfDate is a date in digits, even one that is impossible or ambiguous.
	digitsOfDate = regexp.MustCompile(`^\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}$`)
	// eitherFirst is a date that begins with its day or with its month.
	eitherFirst = regexp.MustCompile(`^(\d{1,2})[-/](\d{1,2})[-/](\d\d|\d{4})$`)
	// guardedFormula is how an export keeps a spreadsheet from running a text.
	guardedFormula = regexp.MustCompile(`^'[=+\-@\t\r\n＝＋－＠]`)
	bullet         = regexp.MustCompile(`^([-*•–] +)?(\[ ?\] +|☐ *)?`)

	voids   = []string{"", "-", "–", "—", "?", "n/a", "keine", "kein", "none", "unbefristet", "jederzeit"}
	never   = []string{"nie", "nein", "einmalig", "einmal", "never", "no", "once", "oneoff"}
	ticked  = []string{"x", "✓", "✔", "erledigt", "bezahlt", "done", "paid", "completed"}
	waiting = []string{"offen", "unbezahlt", "open", "unpaid"}
	totals  = []string{"summe", "gesamt", "gesamtsumme", "insgesamt", "ergebnis", "total", "sum"}
)

// isVoid reports whether a cell is one of the ways to say "nothing here".
func isVoid(cell string) bool {
	return slices.ContainsFunc(voids, func(void string) bool { return strings.EqualFold(void, cell) })
}

func isWords(cell string) bool {
	letters := 0
	for _, r := range cell {
		if unicode.IsLetter(r) {
			letters++
		}
	}
	return 2*letters >= utf8.RuneCountInString(cell) && !isRepeat(cell)
}

func isKind(cell string) bool { return slices.Contains(Kinds, Kind(input.Fold(cell))) }

func isPeriod(cell string) bool {
	_, _, ok := when.Split(cell).Period(0)
	return ok
}

func withoutTime(cell string) string { return timeOfDay.ReplaceAllString(cell, "") }

func looksLikeDate(cell string) bool { return digitsOfDate.MatchString(withoutTime(cell)) }

func isNumber(cell string) bool {
	_, ok := input.Number(cell)
	return ok
}

// isSurelyDate does not take the amount 12.05 or the row number "3." for a date, as a date field would.
func isSurelyDate(cell string) bool {
	if looksLikeDate(cell) {
		return true
	}
	line := when.ReadLine(cell, anyDay)
	return line.Title == "" && line.Day != "" && line.Repeat == when.Period{} && !isNumber(cell)
}

// cellDate reads a cell as a date field does, except that "3 Monate" in a table does not count from today.
func cellDate(cell string, today calendar.Day) (calendar.Day, error) {
	if isVoid(cell) {
		return "", nil
	}
	cell = withoutTime(cell)
	if _, ok := when.ReadPeriod(cell); ok {
		return calendar.ParseDay("faellig", cell) // which refuses it
	}
	return when.ReadField("faellig", cell, today)
}

func cellRepeat(cell string) (_ Repeat, ok bool) {
	if isVoid(cell) || slices.Contains(never, plain(cell)) {
		return Repeat{}, true
	}
	if period, ok := when.ReadPeriod(cell); ok {
		return repeatOf(period), true
	}
	line := when.ReadLine(cell, anyDay)
	return repeatOf(line.Repeat), line.Title == "" && line.Repeat != when.Period{}
}

func isRepeat(cell string) bool {
	_, ok := cellRepeat(cell)
	return ok
}

func cellTick(cell string) (done, ok bool) {
	switch word := input.Fold(cell); {
	case slices.Contains(ticked, word), looksLikeDate(cell): // the day on which it was done
		return true, true
	case slices.Contains(waiting, word):
		return false, true
	}
	return input.Truth(cell)
}

func isTick(cell string) bool {
	_, ok := cellTick(cell)
	return ok
}

// cellText gives a text that begins like a formula back as it was. Nothing here ever runs one.
func cellText(cell string) string {
	if guardedFormula.MatchString(cell) {
		return cell[1:]
	}
	return cell
}

// entries returns an entry for each row, or the fault of the first row that makes none.
func (l *layout) entries() ([]Entry, error) {
	rows := l.rows
	if len(rows) > 1 && l.isTotal(rows[len(rows)-1]) {
		rows = rows[:len(rows)-1]
	}
	switch {
	case len(rows) == 0:
		return nil, fault.New(fault.Invalid, "import.empty")
	case len(rows) > table.MaxRows:
		return nil, table.ErrTooManyRows
	}
	entries := make([]Entry, len(rows))
	for i, row := range rows {
		if l.cell(row, accountRole) != l.cell(rows[0], accountRole) {
			return nil, fault.New(fault.Invalid, "import.several_accounts")
		}
		var err error
		if entries[i], err = l.entry(row); err != nil {
			return nil, l.placed(err, row)
		}
	}
	return entries, nil
}

// isTotal reports whether a row adds up the ones above it.
func (l *layout) isTotal(row table.Row) bool {
	return l.width > 1 && !l.has(accountRole) && !strings.ContainsFunc(l.cell(row, dateRole), unicode.IsDigit) &&
		slices.ContainsFunc(row.Cells, func(cell string) bool { return slices.Contains(totals, plain(cell)) })
}

func (l *layout) entry(row table.Row) (Entry, error) {
	draft, err := l.draft(row)
	if err != nil {
		return Entry{}, err
	}
	e, err := draft.over(Entry{ID: cellText(l.cell(row, idRole))}, l.today)
	if err != nil {
		return Entry{}, err
	}
	e.Done, _ = cellTick(l.cell(row, doneRole))
	first, err := calendar.ParseDay("", l.cell(row, firstDateRole))
	if first != "" && e.Repeats() {
		e.Schedule = Schedule{e.Repeat, first, e.Due}.orAnew()
	}
	return e, err
}

func (l *layout) draft(row table.Row) (Draft, error) {
	title := strings.Join(strings.Fields(cellText(l.cell(row, titleRole))), " ")
	if title == "" {
		return Draft{}, fault.Field("titel", "import.no_title")
	}
	date := withoutTime(l.cell(row, dateRole))
	if l.dateOrder != "" {
		date = eitherFirst.ReplaceAllString(date, l.dateOrder)
	}
	due, err := cellDate(date, l.today)
	if err != nil {
		return Draft{}, err
	}
	repeat, err := l.repeat(row)
	if err != nil {
		return Draft{}, err
	}
	unused := l.free()
	if due == "" && l.has(repeatRole) && repeat != (Repeat{}) { // a repeat needs a date, so it is only noted
		unused, repeat = append(unused, l.columns[repeatRole]), Repeat{}
	}
	draft := Draft{Note: new(l.note(row, unused)), KindByDate: true}
	if utf8.RuneCountInString(*draft.Note) > maxNote {
		return Draft{}, fault.Field("", "import.long_note")
	}
	if days, given := input.Number(l.cell(row, leadRole)); given {
		draft.Lead = &days
	}
	if !l.has(dateRole) && (l.head.Cells == nil || l.width == 1) {
		draft.Line = new(bullet.ReplaceAllString(title, ""))
		return draft, nil
	}
	draft.Title, draft.Due, draft.Repeat = &title, new(string(due)), &repeat
	if kind := l.cell(row, kindRole); isKind(kind) {
		draft.Kind = &kind
	}
	return draft, nil
}

func (l *layout) repeat(row table.Row) (Repeat, error) {
	cell := cmp.Or(l.cell(row, repeatRole), strings.TrimSpace(l.cell(row, everyRole)+" "+l.cell(row, unitRole)))
	repeat, ok := cellRepeat(cell)
	if !ok {
		return repeat, fault.Field("wiederholung", "import.bad_repeat", input.Excerpt(cell))
	}
	return repeat, nil
}

// note has a row's own note, and then a line for each of the other columns.
func (l *layout) note(row table.Row, others []int) string {
	lines := []string{cellText(l.cell(row, noteRole))}
	for _, column := range others {
		cell, heading := cellText(row.Cell(column)), l.head.Cell(column)
		switch {
		case cell == "":
		case heading == "":
			lines = append(lines, cell)
		default:
			lines = append(lines, strings.TrimSuffix(heading, ":")+": "+cell)
		}
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// placed has a fault name the row, and the column if that has a heading.
func (l *layout) placed(err error, row table.Row) error {
	f, ok := errors.AsType[*fault.Error](err)
	if !ok {
		return err
	}
	place := i18n.M("import.row", strconv.Itoa(row.Number))
	roles := map[string]role{"titel": titleRole, "faellig": dateRole, "wiederholung": repeatRole, "vorlauf": leadRole}
	if r, known := roles[f.Field]; known && l.cell(l.head, r) != "" {
		place = i18n.M("import.cell", strconv.Itoa(row.Number), input.Excerpt(l.cell(l.head, r)))
	}
	return fault.At("", place.Then(f.Message))
}
