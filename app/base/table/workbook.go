package table

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

const isoDate = "yyyy-mm-dd"

func readWorkbook(data []byte, archive *zip.Reader, suits func([]Row) bool) (Table, error) {
	// Opening a workbook takes several times its unpacked size in memory, so one that is too long is refused before.
	for _, file := range archive.File {
		if path.Dir(file.Name) == "xl/worksheets" && hasTooManyRows(file) {
			return Table{}, ErrTooManyRows
		}
	}
	// With both limits alike, nothing is unpacked to a temporary file.
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{
		UnzipSizeLimit: maxUnpacked, UnzipXMLSizeLimit: maxUnpacked, ShortDatePattern: isoDate,
	})
	if err != nil {
		return Table{}, errFormat
	}
	defer book.Close() //nolint:errcheck // it is only read, and from memory
	spellPlainly(book)
	sheets := slices.DeleteFunc(book.GetSheetList(), func(name string) bool {
		visible, err := book.GetSheetVisible(name)
		return err != nil || !visible
	})
	if len(sheets) == 0 {
		return Table{}, errFormat
	}
	var chosen Table
	for _, name := range sheets {
		rows, err := readSheet(book, name)
		if err != nil {
			return Table{}, err
		}
		suited := suits(rows)
		if suited || len(chosen.Rows) == 0 {
			chosen = Table{Rows: rows, Sheet: name}
		}
		if suited {
			break
		}
	}
	if len(sheets) == 1 {
		chosen.Sheet = ""
	}
	return chosen, nil
}

// hasTooManyRows counts the rows of a sheet that hold a value. What is wrong with a sheet is left to its reader.
func hasTooManyRows(sheet *zip.File) bool {
	content, err := sheet.Open()
	if err != nil {
		return false
	}
	defer content.Close() //nolint:errcheck // it is only read
	decoder, element, rows, counted := xml.NewDecoder(content), "", 0, false
	for rows <= MaxRows+MaxHeadRows {
		token, err := decoder.RawToken()
		if err != nil {
			return false
		}
		switch token := token.(type) {
		case xml.StartElement:
			element = token.Name.Local
			counted = counted && element != "row"
		case xml.CharData:
			if isValue := element == "v" || element == "t"; isValue && !counted && len(bytes.TrimSpace(token)) > 0 {
				rows, counted = rows+1, true
			}
		}
	}
	return true
}

func readSheet(book *excelize.File, name string) ([]Row, error) {
	rows, err := book.Rows(name)
	if err != nil {
		return nil, errFormat
	}
	var c collector
	for number := 1; rows.Next(); number++ {
		cells, err := rows.Columns()
		if err != nil {
			return nil, errFormat
		}
		if err := c.add(number, cells); err != nil {
			return nil, err
		}
	}
	if rows.Close() != nil {
		return nil, errFormat
	}
	return c.rows, nil
}

// literal is what a number format shows as it stands, or says of colour and language.
var literal = regexp.MustCompile(`\[.*?\]|".*?"|[\\_*].`)

// plainFormats replaces those of the built-in number formats that could be misread: dates, and grouped thousands.
var plainFormats = map[int]int{15: 14, 16: 14, 17: 14, 22: 14, 3: 1, 4: 2}

// spellPlainly changes the workbook's number formats so that every cell reads
// the same in any country: 2027-03-04 for 3/4/27, and 1089.00 for 1,089.00.
func spellPlainly(book *excelize.File) {
	if custom := book.Styles.NumFmts; custom != nil {
		for _, format := range custom.NumFmt {
			format.FormatCode, format.FormatCode16 = strings.ReplaceAll(format.FormatCode, "#,##0", "0"), ""
			if strings.ContainsAny(literal.ReplaceAllString(format.FormatCode, ""), "dDyY") {
				format.FormatCode = isoDate
			}
		}
	}
	if styles := book.Styles.CellXfs; styles != nil {
		for _, style := range styles.Xf {
			if id := style.NumFmtID; id != nil && plainFormats[*id] != 0 {
				*id = plainFormats[*id]
			}
		}
	}
}
