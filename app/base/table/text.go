package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
)

var (
	// separatorLine is a first line with which a file tells Excel its separator.
	separatorLine = regexp.MustCompile(`^"?sep=([\t;,|])"?\n`)
	// otherFormat is how a PDF, a web page and JSON begin, or the bytes that no text holds.
	otherFormat = regexp.MustCompile(`^\s*(%PDF|<[?!]|<html|(\[\s*)?\{\s*")|\x00\x00`)
	// codeFence comes along when a table is copied from a chat.
	codeFence = regexp.MustCompile("^```\\w+")
	quoted    = regexp.MustCompile(`"[^"]*"`)
)

func readText(data []byte) (Table, error) {
	text, err := decode(data)
	if err != nil || otherFormat.MatchString(text[:min(len(text), 1024)]) {
		return Table{}, errFormat
	}
	text = codeFence.ReplaceAllString(input.Newlines(text), "")
	separator := separatorOf(text)
	if named := separatorLine.FindStringSubmatch(text); named != nil {
		separator, text = named[1], "\n"+text[len(named[0]):]
	}
	var t Table
	if separator == "" {
		t.Rows, err = splitLines(text)
		return t, err
	}
	if t.Rows, err = splitCells(text, separator); err != nil {
		return Table{}, err
	}
	if separator == "," {
		// Cells with line breaks can make more lines than a table may have. It is no plain list then.
		t.Lines, _ = splitLines(text)
	}
	return t, nil
}

// decode has the encoding found as a browser finds it, which covers what Excel writes.
func decode(data []byte) (string, error) {
	data = slices.Clip(data)
	// Only a sample's first kilobyte is looked at, less its last character. So the
	// sample starts where ASCII ends, and has a character to spare.
	sample := append(bytes.TrimLeftFunc(data, func(r rune) bool { return r < utf8.RuneSelf }), '\n')
	encoding, _, _ := charset.DetermineEncoding(sample, "")
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.NewDecoder()), data)
	return string(text), err
}

// separatorOf returns the separator that most of the first lines have, or none. A
// comma comes last, since a German table has one in every amount.
func separatorOf(text string) (separator string) {
	lines := strings.Split(quoted.ReplaceAllString(text[:min(len(text), 64<<10)], ""), "\n")
	most := 0
	for _, candidate := range []string{"\t", ";", ","} {
		having := 0
		for _, line := range lines {
			if strings.Contains(line, candidate) {
				having++
			}
		}
		if having > most {
			separator, most = candidate, having
		}
	}
	return separator
}

func splitLines(text string) ([]Row, error) {
	var c collector
	number := 0
	for line := range strings.Lines(text) {
		number++
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		if quoted.FindString(line) == line { // a spreadsheet's single column
			line = line[1 : len(line)-1]
		}
		if err := c.add(number, []string{line}); err != nil {
			return nil, err
		}
	}
	return c.rows, nil
}

func splitCells(text, separator string) ([]Row, error) {
	// A row is split whole before it can be counted, so one endless row is refused here.
	if strings.Count(text, separator) > maxCells {
		return nil, errTooManyCells
	}
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord = rune(separator[0]), -1
	reader.TrimLeadingSpace = separator != "\t" // it would take an empty cell's tab for space
	var c collector
	for {
		start := reader.InputOffset()
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return c.rows, nil
		}
		var number int
		switch bad, isBad := errors.AsType[*csv.ParseError](err); {
		case err == nil:
			number, _ = reader.FieldPos(0)
		case !isBad:
			return nil, err
		case bad.Line > bad.StartLine:
			return nil, fault.New(fault.Invalid, "table.open_quote", strconv.Itoa(bad.StartLine))
		default: // pasted cells hold their quotes as they were typed: 27" monitor
			number, cells = bad.Line, strings.Split(text[start:reader.InputOffset()], separator)
		}
		if err := c.add(number, cells); err != nil {
			return nil, err
		}
	}
}
