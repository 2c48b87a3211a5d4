package letter

import (
	"slices"
	"unicode/utf8"

	"zaehlwerk/app/base/when"
)

// rowsBelowHeading is how many lines without a date may lie between a heading and its column's next date.
const rowsBelowHeading = 3

// ofASentence are cues that a table's rows and headings seldom give.
const ofASentence = ownVerb | request | may | addressed | writer | past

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
	if len(headings) > len(dates) { // a „Zeitraum“ may be a quarter, with no date in it
		headings = slices.DeleteFunc(slices.Clone(headings), func(at int) bool {
			return l.gives(at, otherTopic) && l.cell(at) == l.line(at)
		})
	}
	// „Bogen abgeben 31.1.2027“ reads like prose, but is a row.
	isTask := l.words[row.from].Capital && dates[len(dates)-1].to == row.to && l.in(row)&ofASentence == 0
	inSentence := l.prose(row) && !isTask
	for n, m := range dates {
		switch {
		case m.from > row.from && (l.words[m.from-1].Text == ":" || l.gives(m.from-1, by|on)): // it has its own label
		case l.words[m.from].Gap < when.Wide && (l.gives(m.from-1, by|on|filler|otherDate) || inSentence):
		case len(headings) == len(dates):
			m.heading = headings[n]
		case len(headings) == 1 && l.gives(headings[0], due) && l.headingWords(headings[0]) == l.line(headings[0]):
			m.heading = headings[0] // „Fälligkeiten“ above a row of dates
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
		if l.cell(row.from) == row && l.runsOn(row) {
			return nil
		}
		if headings := l.headingsIn(row); len(headings) > 0 {
			return headings
		}
	}
	return nil
}

// runsOn tells a line of a sentence from a row of headings that has lost its gaps.
func (l *letter) runsOn(line span) bool {
	_, _, dateFollows := l.words.Date(line.to)
	if dateFollows && l.gives(l.skipBack(line.to), by) && len(l.headingsIn(line)) <= 1 {
		return true // it breaks at „bis zum“
	}
	isHeadline := l.words[line.from].Capital && line.to-line.from <= shortLine && !l.has(line, ".", ",", ":")
	return l.prose(line) && (!isHeadline || l.in(line)&ofASentence != 0 || l.prose(l.line(line.to)))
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
		case word.Text == "faellig" && l.gives(at-1, otherTopic): // „Zeitraum fällig am“ are two columns
			headings = append(headings, at)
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
