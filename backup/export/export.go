// Package export writes the full export: a ZIP that holds each table twice, as
// JSON for programs and as CSV for a German spreadsheet. It holds no credentials.
package export

import (
	"archive/zip"
	"database/sql"
	"encoding/csv"
	"fmt"
	"io"
	"strings"
	"time"

	"zaehlwerk/app/base/db"
)

// Everyone is the user whose export holds the whole instance.
const Everyone db.ID = 0

// Export is one user's data, or everyone's.
type Export struct {
	From db.Querier
	User db.ID
	// Now dates the files. The CSV files' times are in its zone.
	Now time.Time
}

// FileName names the export of a day.
func FileName(now time.Time) string { return "zaehlwerk-export-" + now.Format(time.DateOnly) + ".zip" }

// Write streams the ZIP to w.
func (e Export) Write(w io.Writer) error {
	archive := zip.NewWriter(w)
	add := func(t table, extension string, write func(io.Writer, table) error) error {
		file, err := archive.CreateHeader(&zip.FileHeader{Name: t.name + extension, Method: zip.Deflate,
			Modified: e.Now})
		if err != nil {
			return err
		}
		return write(file, t)
	}
	for _, t := range tables {
		if t.adminOnly && e.User != Everyone {
			continue
		}
		if err := add(t, ".json", e.writeJSON); err != nil {
			return err
		}
		if err := add(t, ".csv", e.writeCSV); err != nil {
			return err
		}
	}
	return archive.Close()
}

// writeJSON writes an array with an object on each line.
func (e Export) writeJSON(w io.Writer, t table) error {
	if _, err := io.WriteString(w, "["); err != nil {
		return err
	}
	separator, members := "", make([]string, len(t.columns))
	if err := e.each(t, func(row []sql.NullString) error {
		for i, c := range t.columns {
			members[i] = fmt.Sprintf("%q: %s", c.name, c.kind.json(row[i]))
		}
		_, err := fmt.Fprintf(w, "%s\n  {%s}", separator, strings.Join(members, ", "))
		separator = ","
		return err
	}); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n]\n")
	return err
}

func (e Export) writeCSV(w io.Writer, t table) error {
	if _, err := io.WriteString(w, "\ufeff"); err != nil { // without it, Excel garbles umlauts
		return err
	}
	sheet, cells := csv.NewWriter(w), make([]string, len(t.columns))
	sheet.Comma, sheet.UseCRLF = ';', true
	for i, c := range t.columns {
		cells[i] = c.name
	}
	if err := sheet.Write(cells); err != nil {
		return err
	}
	if err := e.each(t, func(row []sql.NullString) error {
		for i, c := range t.columns {
			cells[i] = c.kind.cell(row[i], e.Now.Location())
		}
		return sheet.Write(cells)
	}); err != nil {
		return err
	}
	sheet.Flush()
	return sheet.Error()
}

func (e Export) each(t table, visit func(row []sql.NullString) error) error {
	row := make([]sql.NullString, len(t.columns))
	expressions, targets := make([]string, len(row)), make([]any, len(row))
	for i, c := range t.columns {
		expressions[i], targets[i] = c.expression, &row[i]
	}
	var args []any
	if !t.adminOnly {
		args = append(args, e.User)
	}
	return db.Each(e.From, func(*struct{}) []any { return targets }, func(struct{}) error { return visit(row) },
		`SELECT `+strings.Join(expressions, ", ")+` FROM `+t.from, args...)
}
