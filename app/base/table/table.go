// Package table reads the tables that people have at hand: CSV, cells pasted
// from a spreadsheet, an XLSX workbook, or plain lines. It gives each cell as
// text, and leaves it to the caller what the columns mean.
package table

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"unicode"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
)

// The limits of a table.
const (
	MaxBytes = 2 << 20
	// MaxBytesInWords is MaxBytes for a message.
	MaxBytesInWords = "2 MB"
	// MaxRows does not count the headings and what stands above them, which may take MaxHeadRows more.
	MaxRows     = 5000
	MaxHeadRows = 20

	maxUnpacked = 20 << 20
	maxColumns  = 200
	maxCells    = 100 * MaxRows
)

// ErrTooManyRows refuses a table of more than [MaxRows].
var ErrTooManyRows = fault.New(fault.TooLarge, "table.too_many_rows")

var (
	errTooManyCells = fault.New(fault.TooLarge, "table.too_many_cells")
	errUnpacked     = fault.New(fault.TooLarge, "table.too_large_unpacked")
	errFormat       = fault.New(fault.Unreadable, "table.format")
)

// Table is the rows that hold something.
type Table struct {
	Rows []Row
	// Lines is set for text that was split at commas, which may as well be those of
	// a sentence. It has the same text with each line as one cell.
	Lines []Row
	// Sheet names the sheet that was read, if the workbook has several.
	Sheet string
}

// Row is one row, with the number that a spreadsheet or an editor shows beside it.
type Row struct {
	Number int
	Cells  []string
}

// Cell returns a cell by its index. One that the row does not have is empty.
func (r Row) Cell(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}

// Search says which table is meant in a file that holds several.
type Search struct {
	// File is the name of a CSV file in a ZIP archive.
	File string
	// Suits picks a workbook's sheet. If no sheet suits, the first one is read.
	Suits func([]Row) bool
}

// Read returns the table that a file or a pasted text holds.
func Read(data []byte, search Search) (Table, error) {
	if len(data) > MaxBytes {
		return Table{}, fault.New(fault.TooLarge, "error.too_large", MaxBytesInWords)
	}
	if !bytes.HasPrefix(data, []byte("PK\x03\x04")) {
		return readText(data)
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return Table{}, errFormat
	}
	// The sizes can be trusted: archive/zip refuses a file that is longer than it claims.
	room := uint64(maxUnpacked)
	for _, file := range archive.File {
		if file.UncompressedSize64 > room {
			return Table{}, errUnpacked
		}
		room -= file.UncompressedSize64
	}
	text, err := fs.ReadFile(archive, search.File)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return readWorkbook(data, archive, search.Suits)
	case err != nil:
		return Table{}, errFormat
	}
	return readText(text)
}

// collector gathers rows until a limit is passed.
type collector struct {
	rows         []Row
	cells, bytes int
}

// add leaves out a row without a letter or a digit, such as an empty one or a line of dashes.
func (c *collector) add(number int, cells []string) error {
	c.cells += len(cells)
	for i, cell := range cells {
		c.bytes += len(cell)
		cells[i] = input.Trim(cell)
	}
	if len(cells) > maxColumns {
		if slices.ContainsFunc(cells[maxColumns:], saysSomething) {
			return errTooManyCells
		}
		cells = cells[:maxColumns]
	}
	if slices.ContainsFunc(cells, saysSomething) {
		c.rows = append(c.rows, Row{Number: number, Cells: cells})
	}
	switch {
	case len(c.rows) > MaxRows+MaxHeadRows:
		return ErrTooManyRows
	case c.cells > maxCells:
		return errTooManyCells
	case c.bytes > maxUnpacked:
		return errUnpacked
	}
	return nil
}

func saysSomething(cell string) bool {
	return strings.ContainsFunc(cell, func(r rune) bool {
		return unicode.In(r, unicode.Letter, unicode.Digit, unicode.So) // So has the emoji
	})
}
