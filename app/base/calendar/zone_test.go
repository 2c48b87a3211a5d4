package calendar_test

import (
	"archive/zip"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"zaehlwerk/app/base/calendar"
)

func TestEveryZoneIsFoundInAnyLetterCase(t *testing.T) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	all, err := zip.OpenReader(filepath.Join(strings.TrimSpace(string(root)), "lib", "time", "zoneinfo.zip"))
	if err != nil {
		t.Fatal(err)
	}
	defer all.Close() //nolint:errcheck // it is only read
	if len(all.File) < 500 {
		t.Fatalf("Go lists only %d zones", len(all.File))
	}
	for _, file := range all.File {
		name := file.Name
		for _, typed := range []string{
			name, strings.ToLower(name), strings.ToUpper(strings.ReplaceAll(name, "_", " ")),
		} {
			zone, err := calendar.ParseZone("zeitzone", typed)
			if err != nil || zone.String() != name {
				t.Errorf("%q gives %v, %v; want %s", typed, zone, err, name)
			}
		}
	}
}
