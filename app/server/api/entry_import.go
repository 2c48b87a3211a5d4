package api

import (
	"io"
	"net/http"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/base/table"
	"zaehlwerk/app/server/site"
)

type importJSON struct {
	New     int         `json:"neu"`
	Known   int         `json:"vorhanden" jsonschema:"rows left out, since an entry has their title and date"`
	Sheet   *string     `json:"blatt" jsonschema:"the sheet that was read, if the workbook has several"`
	Entries []entryJSON `json:"eintraege" jsonschema:"the new entries"`
}

func (s *handlers) importRoute() route {
	r := op("POST /api/v1/ich/eintraege/import", write, http.StatusOK,
		"Add the rows of a table (201 if any is new): CSV, pasted cells, XLSX, an export, or one entry a line",
		s.importEntries).or(http.StatusCreated)
	r.query = map[string]string{
		"probe":  "true shows what would be added, and stores nothing.",
		"gruppe": "A group's id, for its list in place of your own.",
	}
	r.rawBody = true
	return r
}

func (s *handlers) importEntries(c *call, _ none) (importJSON, error) {
	// A value that is not understood must not pass for "false", which would store the table.
	probe, understood := input.Truth(c.query("probe"))
	if !understood && c.r.URL.Query().Has("probe") {
		return importJSON{}, fault.Field("probe", "api.want_bool")
	}
	data, err := io.ReadAll(http.MaxBytesReader(c.w, c.r.Body, table.MaxBytes))
	if err != nil {
		return importJSON{}, site.BodyFault(err, table.MaxBytesInWords)
	}
	do := s.Entries.Import
	if probe {
		do = s.Entries.PreviewImport
	}
	found, err := do(c.Actor, data, c.query("gruppe"))
	if !probe && len(found.New) > 0 {
		c.status = http.StatusCreated
	}
	return importJSON{
		New: len(found.New), Known: len(found.Known), Sheet: orNull(found.Sheet), Entries: each(found.New, c.showEntry),
	}, err
}
