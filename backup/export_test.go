package backup_test

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/household/account"
)

func unzip(data []byte) map[string]string {
	archive, files := must(zip.NewReader(bytes.NewReader(data), int64(len(data)))), map[string]string{}
	for _, file := range archive.File {
		files[file.Name] = string(must(fs.ReadFile(archive, file.Name)))
	}
	return files
}

func (h household) exportAll() map[string]string {
	var file bytes.Buffer
	h.Check(h.App.Backups.ExportAll(context.Background(), "anna", &file))
	return unzip(file.Bytes())
}

func TestTheExportsCSVSuitsAGermanSpreadsheet(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.anna.Do("PUT ich/eintraege/a",
			`{"art":"frist","titel":"Müll; \"gelb\"","faellig":"2027-01-31","erledigt":true}`).Want(http.StatusCreated)
		h.anna.Do("PUT ich/eintraege/b", `{"art":"post","titel":"=1+1"}`).Want(http.StatusCreated)
		files := h.exportAll()
		Equal(t, "eintraege.csv", files["eintraege.csv"],
			"\ufeffbenutzer;id;art;titel;faellig;erledigt;erledigtVon;vorlauf;alle;einheit;ersterTermin;notiz\r\n"+
				"anna;a;frist;\"Müll; \"\"gelb\"\"\";31.01.2027;ja;anna;7;;;;\r\nanna;b;post;'=1+1;;nein;;7;;;;\r\n")
		Equal(t, "eintraege.json", files["eintraege.json"], `[
  {"benutzer": "anna", "id": "a", "art": "frist", "titel": "Müll; \"gelb\"", "faellig": "2027-01-31", `+
			`"erledigt": true, "erledigtVon": "anna", "vorlauf": 7, "alle": null, "einheit": null, `+
			`"ersterTermin": null, "notiz": null},
  {"benutzer": "anna", "id": "b", "art": "post", "titel": "=1+1", "faellig": null, `+
			`"erledigt": false, "erledigtVon": null, "vorlauf": 7, "alle": null, "einheit": null, `+
			`"ersterTermin": null, "notiz": null}
]
`)
		wantIn(t, "the CSV, in local time,", files["benutzer.csv"], ";12.01.2027 07:30:00;")
		wantIn(t, "the JSON, in UTC,", files["benutzer.json"], `"2027-01-12T06:30:00.000Z"`)
	})
}

func TestNoCellOfAnExportIsAFormula(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		for _, text := range []string{"=A1", "+A1", "-A1", "@SUM(A1)", "＝A1", `x";=A1`} {
			h.anna.Do("POST ich/eintraege", fmt.Sprintf(`{"art":"post","titel":%q}`, text)).Want(http.StatusCreated)
			h.anna.Do("POST ich/alarme", fmt.Sprintf(`{"name":%q,"zaehler":"neuePost","schwelle":99}`, text)).
				Want(http.StatusCreated)
			must(h.App.Accounts.CreateKey(text, h.anna.User, text, "lesen"))
		}
		files := h.exportAll()
		for name, content := range files {
			table, isCSV := strings.CutSuffix(name, ".csv")
			if !isCSV {
				continue
			}
			reader := csv.NewReader(strings.NewReader(content))
			reader.Comma = ';'
			rows := must(reader.ReadAll())
			for _, cell := range slices.Concat(rows...) {
				if strings.IndexAny(cell, "=+-@＝") == 0 {
					t.Errorf("%s has the cell %s", name, cell)
				}
			}
			var objects []json.RawMessage
			h.Check(json.Unmarshal([]byte(files[table+".json"]), &objects))
			Equal(t, "rows of "+table, len(objects), len(rows)-1)
		}
	})
}

func TestAnExportHoldsNoCredentialsAndNobodyElsesData(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		ben := h.Admin("ben")
		ben.Browser()
		h.Group("Haushalt", h.anna, ben)
		ben.Do("POST ich/quellen", fmt.Sprintf(`{"art":"ordner","pfad":%q}`, t.TempDir())).Want(http.StatusCreated)
		hook := ben.Webhook("http://nodered.lan:1880/api/webhook/TOKEN")
		for _, c := range []*Client{h.anna, ben} {
			c.Push(7)
			c.Do("POST ich/eintraege", `{"art":"post","titel":"Brief an `+c.User.Name+`"}`).Want(http.StatusCreated)
			c.Do("POST ich/eintraege", `{"art":"post","titel":"Gelesen","erledigt":true}`).Want(http.StatusCreated)
			c.Do("POST ich/alarme", `{"name":"viel","zaehler":"neuePost","schwelle":99}`).Want(http.StatusCreated)
		}
		poke := h.anna.Do("POST ich/quellen", fmt.Sprintf(`{"art":"ordner","pfad":%q}`, t.TempDir())).
			Want(http.StatusCreated).Get("anstossUrl")

		all := strings.Join(slices.Collect(maps.Values(h.exportAll())), "")
		wantNotIn(t, "the export", all, "TOKEN", string(hook.Secret), ben.Key, "argon2", "AGE-", path.Base(poke))
		wantIn(t, "the export", all, "Brief an anna")
		wantIn(t, "the export", all, "Brief an ben")

		var file bytes.Buffer
		h.Check(h.App.Backups.ExportOwn(context.Background(), ben.User, &file))
		own := unzip(file.Bytes())
		Equal(t, "files of a user's own", len(own), 18)
		for name, content := range own {
			wantIn(t, name, content, map[string]string{".csv": "ben;", ".json": `"ben"`}[path.Ext(name)])
			wantNotIn(t, name, content, "anna")
		}
		wantIn(t, "the sources", own["quellen.csv"], ";7;0;0;0\r\n")
		wantFault(t, h.App.Backups.ExportOwn(context.Background(), account.User{}, &file), "error.not_found")
	})
}
