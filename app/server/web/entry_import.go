package web

import (
	"encoding/base64"
	"errors"
	"io"
	"net/http"
	"strconv"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/base/table"
	"zaehlwerk/app/server/site"
	"zaehlwerk/views"
)

func showImport(v *visit) error {
	return v.render(views.ImportForm(v.livePage(views.ImportPath)))
}

// importTable shows the preview of a table, or stores the table that a preview has shown.
func importTable(v *visit) error {
	if v.given(views.ImportSeen) == nil {
		return previewImport(v)
	}
	data, err := base64.StdEncoding.DecodeString(v.value(views.ImportSeen))
	if err != nil {
		return fault.New(fault.Unreadable, "error.unreadable")
	}
	added, err := v.Entries.Import(v.actor(), data, v.value("gruppe"))
	if err != nil {
		return err
	}
	return v.done(views.OverviewPath, "import.done", strconv.Itoa(len(added.New)))
}

func parseImportForm(v *visit) error {
	const (
		limit = 2 * table.MaxBytes // room for base64, and for the other fields
		// A browser shows no answer until it has sent everything, so a photo that
		// was chosen by mistake is read to its end before it is refused.
		largestPhoto = 32 << 20
	)
	whole := v.r.Body
	v.r.Body = http.MaxBytesReader(nil, whole, limit)
	if err := v.r.ParseMultipartForm(limit); err != nil {
		_, _ = io.CopyN(io.Discard, whole, largestPhoto) // the refusal is the same if that fails
		return site.BodyFault(err, table.MaxBytesInWords)
	}
	return nil
}

func previewImport(v *visit) error {
	data, err := v.sentTable()
	if err != nil {
		return err
	}
	found, err := v.Entries.PreviewImport(v.actor(), data, v.value("gruppe"))
	if err != nil {
		return err
	}
	return v.render(views.ImportPreview(v.livePage(views.ImportPath), found, data, v.value("gruppe")))
}

// sentTable returns the file if one was chosen, and else the pasted text.
func (v *visit) sentTable() ([]byte, error) {
	file, _, err := v.r.FormFile(views.ImportFile)
	pasted := v.value(views.ImportText)
	switch {
	case err == nil:
		data, err := io.ReadAll(file)
		return data, errors.Join(err, file.Close())
	case input.IsBlank(pasted):
		return nil, fault.Field(views.ImportText, "import.nothing")
	}
	return []byte(pasted), nil
}
