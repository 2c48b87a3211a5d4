package letter

import (
	"unicode/utf8"

	"zaehlwerk/app/base/when"
)

// rowsBelowHeading is how many lines without a date may lie between a heading and its column's next date.
const rowsBelowHeading = 3

// findHeadings gives each date in a table the heading of its column.
func (l *letter) findHeadings() {
	var headings, stacked []int
	lastRow := span{}
	for i := 0; i < len(l.mentions); {
		row := l.line(l.mentions[i].from)
		var dates []*mention
		for first := i; i < len(l.mentions) && (i == first || l.mentions[i].from < row.to); i++ {
			m := &l.mentions[i]
			if endOfRange := m.ranged && len(dates) > 0 && dates[len(dates)-1].ranged; m.form == date && !endOfRange {
				dates = append(dates, m)
			}
		}
		if len(dates) == 0 {
			continue
		}
		headings, lastRow = l.headingsAbove(row, lastRow, headings), row
		if len(stacked) == 0 && len(headings) == 1 && len(dates) == 1 && l.words[dates[0].from].Gap >= when.NewLine {
			stacked = l.stackAbove(headings[0])
		}
		if len(stacked) > 0 {
			headings, stacked = stacked[:1], stacked[1:]
		}
		l.assign(headings, dates, row)
	}
}

// assign goes by the order of headings and dates if they are as many, since a scan's text has lost its gaps.
func (l *letter) assign(headings []int, dates []*mention, row span) {
	for n, m := range dates {
		switch {
		case l.words.At(m.from-1).Text == ":" && m.from > row.from: // it has a label of its own
		case l.words[m.from].Gap < when.Wide && (l.gives(m.from-1, by|on|filler|otherDate) || l.prose(row)):
		case len(headings) == len(dates):
			m.heading = headings[n]
		default:
			m.heading = l.headingOver(m.span, headings)
		}
	}
}

// stackAbove returns a heading and those in the lines right above it, from
// the top. A form's text often has all its labels first, and then all values.
func (l *letter) stackAbove(heading int) []int {
	stack := []int{heading}
	for line := l.line(heading); line.from > 0 && len(stack) < 10; {
		line = l.line(line.from - 1)
		above := l.headingsIn(line)
		if len(above) != 1 || l.prose(line) {
			break
		}
		stack = append(above, stack...)
	}
	return stack
}

// headingsAbove returns the headings of a row's dates. Right below the last row with dates, they are that row's.
func (l *letter) headingsAbove(row, lastRow span, lastHeadings []int) []int {
	for range rowsBelowHeading {
		if row.from == 0 {
			return nil
		}
		if row.from <= lastRow.to {
			if l.words[row.from].Gap == when.EmptyLine {
				return nil
			}
			return lastHeadings
		}
		row = l.line(row.from - 1)
		if l.prose(row) && l.cell(row.from) == row {
			return nil
		}
		switch headings := l.headingsIn(row); {
		case len(headings) == 1 && l.gives(headings[0], by) && l.cell(row.from) == row:
			return nil // a sentence that breaks at „bis zum“
		case len(headings) > 0:
			return headings
		}
	}
	return nil
}

// headingsIn returns the words of a line that head a column of dates.
func (l *letter) headingsIn(line span) (headings []int) {
	const heads = due | limit | by | ownDate | billDate | otherDate
	for at := line.from; at < line.to; at++ {
		word := l.words[at]
		inCell := word.Gap == when.Space
		switch {
		case word.Kind == when.Digits: // a line with values of its own
			return nil
		case !l.gives(at, heads), word.Text == "zahlungsbedingungen", word.Text == "terms":
		case inCell && word.Text == "due" && amounts[l.words.At(at-1).Text] && !l.gives(at+1, by|ownDate):
		case inCell && l.gives(at-1, heads) && (!word.Capital || word.Text == "date" || word.Text == "by"):
		default:
			headings = append(headings, at)
		}
	}
	return headings
}

// amounts make "amount due" the heading of a sum.
var amounts = when.NewSet("amount total balance")

// headingOver returns the heading whose cell stands over some words, or -1.
func (l *letter) headingOver(s span, headings []int) int {
	const tolerance = 2
	left, right := l.columns(s)
	for _, heading := range headings {
		cell := l.cell(heading)
		if from, to := l.columns(cell); cell != l.line(heading) && from-tolerance < right && left < to+tolerance {
			return heading
		}
	}
	return -1
}

// columns returns how many characters into their line some words begin and end.
func (l *letter) columns(s span) (left, right int) {
	const widestLine = 400
	start := int(l.words[s.from].Start)
	lineStart := start
	for lineStart > 0 && start-lineStart < widestLine && l.text[lineStart-1] != '\n' && l.text[lineStart-1] != '\r' {
		lineStart--
	}
	left = utf8.RuneCountInString(l.text[lineStart:start])
	return left, left + utf8.RuneCountInString(l.text[start:l.words[s.to-1].End])
}

// headingWords returns a heading with the words that belong to it, as in „Skonto bis“ or "Due date".
func (l *letter) headingWords(at int) span {
	s := span{at, at + 1}
	if l.words[at].Gap == when.Space && l.gives(at, by) {
		s.from--
	}
	for next := l.words.At(s.to); next.Gap == when.Space && next.Kind == when.Letters; next = l.words.At(s.to) {
		if s.to > at+3 || next.Capital && next.Text != "date" && next.Text != "by" {
			break
		}
		s.to++
	}
	return s
}
