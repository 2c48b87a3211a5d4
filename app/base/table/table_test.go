package table_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"zaehlwerk/app/base/table"
)

var search = table.Search{
	File:  "list.csv",
	Suits: func(rows []table.Row) bool { return len(rows) > 0 && rows[0].Cell(0) == "Titel" },
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantRows compares a table with rows that are spelt "1:a|b".
func wantRows(t *testing.T, data []byte, want ...string) table.Table {
	t.Helper()
	read, err := table.Read(data, search)
	check(t, err)
	var got []string
	for _, row := range read.Rows {
		got = append(got, fmt.Sprintf("%d:%s", row.Number, strings.Join(row.Cells, "|")))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%.60q (-want +got):\n%s", data, diff)
	}
	return read
}

func zipped(t *testing.T, name, content string) []byte {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	file, err := archive.Create(name)
	check(t, err)
	_, err = file.Write([]byte(content))
	check(t, err)
	check(t, archive.Close())
	return data.Bytes()
}

func TestTextIsSplitAsItWasMeant(t *testing.T) {
	for text, want := range map[string][]string{
		"a;1,50\r\nb;2,50\r\n":                {"1:a|1,50", "2:b|2,50"},
		"a, \"x; y, z\"\rb, c":                {"1:a|x; y, z", "2:b|c"},
		"a\t\t1,5; 2\n\n \nb\tc\t\n":          {"1:a||1,5; 2", "4:b|c|"},
		"sep=|\na|b, c\n||\n":                 {"2:a|b, c"},
		"Verträge\n\na;b\n":                   {"1:Verträge", "3:a|b"},
		"a;\"x\r\ny\"\nb;c":                   {"1:a|x\ny", "3:b|c"},
		"27\" Monitor\tx\n\"Zeit\" Abo\ty":    {"1:27\" Monitor|x", "2:\"Zeit\" Abo|y"},
		"```csv\n\"Zeit\" Abo\n\"a, b\"\n```": {"2:\"Zeit\" Abo", "3:a, b"},
		"":                                    nil,
	} {
		wantRows(t, []byte(text), want...)
	}
	wantRows(t, zipped(t, "list.csv", "a;b"), "1:a|b")
}

func TestUmlautsSurviveWhatExcelWrites(t *testing.T) {
	for _, written := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM, charmap.Windows1252, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	} {
		for _, cell := range []string{"Menü", "„Müll“ für 5 € außen"} {
			for _, blankLines := range []int{0, 5000} {
				data, err := written.NewEncoder().Bytes([]byte(strings.Repeat("\n", blankLines) + "a;" + cell))
				check(t, err)
				wantRows(t, data, fmt.Sprintf("%d:a|%s", blankLines+1, cell))
			}
		}
	}
}

func TestAWorkbooksCellsReadTheSameInAnyFormat(t *testing.T) {
	for _, from1904 := range []bool{false, true} {
		book := excelize.NewFile()
		check(t, book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}))
		check(t, book.SetCellStr("Sheet1", "A1", "Deckblatt"))
		_, err := book.NewSheet("Verträge")
		check(t, err)
		day := time.Date(2027, 3, 4, 0, 0, 0, 0, time.UTC)
		check(t, book.SetSheetRow("Verträge", "A1", &[]any{"Titel"}))
		check(t, book.SetSheetRow("Verträge", "A3", &[]any{day, day, day, 1089.5, 1089.5, "=1+1"}))
		for cell, style := range map[string]excelize.Style{
			"A3": {NumFmt: 14}, "B3": {NumFmt: 16}, "C3": {CustomNumFmt: new(`[$-409]m/d/yy;@`)},
			"D3": {NumFmt: 4}, "E3": {CustomNumFmt: new(`#,##0.00\ "USD"`)},
		} {
			id, err := book.NewStyle(&style)
			check(t, err)
			check(t, book.SetCellStyle("Verträge", cell, cell, id))
		}
		data, err := book.WriteToBuffer()
		check(t, err)
		read := wantRows(t, data.Bytes(), "1:Titel", "3:2027-03-04|2027-03-04|2027-03-04|1089.50|1089.50 USD|=1+1")
		if read.Sheet != "Verträge" {
			t.Errorf("the sheet is %q", read.Sheet)
		}
	}
}

func TestOnlyAWorkbooksFilledRowsCountAgainstTheLimit(t *testing.T) {
	book := excelize.NewFile()
	check(t, book.SetCellStr("Sheet1", "A1", "Titel"))
	save := func(fill func(cell string) error) []byte {
		for row := 2; row < 6000; row++ {
			check(t, fill(fmt.Sprint("B", row)))
		}
		data, err := book.WriteToBuffer()
		check(t, err)
		return data.Bytes()
	}
	wantRows(t, save(func(cell string) error { return book.SetCellFormula("Sheet1", cell, `""`) }), "1:Titel")
	_, err := table.Read(save(func(cell string) error { return book.SetCellInt("Sheet1", cell, 1) }), search)
	if !errors.Is(err, table.ErrTooManyRows) {
		t.Errorf("got %v", err)
	}
}

func TestARefusalNamesItsCause(t *testing.T) {
	for _, c := range []struct{ data, cause string }{
		{"a;b\nc;\"d\ne;f\n", "Row 2: A quotation mark"},
		{"%PDF-1.7\n", "not a readable table"},
		{"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\x00\x00", "not a readable table"},
		{`[{"titel":"x"}]`, "not a readable table"},
		{"PK\x03\x04 cut short", "not a readable table"},
		{string(zipped(t, "content.xml", "<a/>")), "not a readable table"},
		{string(zipped(t, "xl/workbook.xml", strings.Repeat(" ", 20<<20+1))), "20 MB"},
		{strings.Repeat("a;b\n", 6000), "5,000 rows"},
		{strings.Repeat("a\n", 6000), "5,000 rows"},
		{strings.Repeat("a;", 201), "200 columns"},
		{strings.Repeat(";", table.MaxBytes), "500,000 cells"},
		{strings.Repeat("a", table.MaxBytes+1), "2 MB"},
	} {
		if _, err := table.Read([]byte(c.data), search); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%.30q gave %v, want %q", c.data, err, c.cause)
		}
	}
}
