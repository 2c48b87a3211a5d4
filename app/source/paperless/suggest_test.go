package paperless_test

import (
	"fmt"
	"strings"
	"testing"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/source/paperless"
)

func listing(names string) (l paperless.Listing) {
	for i, entry := range strings.Split(names, ",") {
		name, dataType, _ := strings.Cut(entry, ":")
		l.All = append(l.All, paperless.Named{ID: paperless.ID(i + 1), Name: name, Type: dataType})
	}
	return l
}

func TestWhatTheNamesSuggest(t *testing.T) {
	// Each result is the to-do tags, the date field, the deadline tags, the done tags and the checkbox.
	for _, c := range []struct{ tags, fields, want string }{
		{"Steuer,📌 To-Do,ERLEDIGT", "Rechnungsdatum:date,Fällig am:date", "[2]|2|[]|[3]|"},
		{"nicht bezahlt,bezahlt", "Due date:date,Paid:boolean,Bezahlt:date", "[1]|1|[]|[2]|2"},
		{"unbezahlt", "Zahlungsziel:date", "[1]|1|[1]|[]|"},
		{"Offenbach,Aufgabenheft", "Frist:string,unbezahlt:boolean", "[]||[]|[]|"},
	} {
		s, _ := paperless.Offer{Tags: listing(c.tags), Fields: listing(c.fields)}.Suggest(1, nil)
		got := fmt.Sprintf("%v|%v|%v|%v|%v", s.ToDoTags, s.DueField, s.DeadlineTags, s.DoneTags, s.DoneField)
		Equal(t, c.tags, got, c.want)
	}
}

func TestWhichAddressesNoPhoneReaches(t *testing.T) {
	for host, want := range map[string]bool{
		"paperless": true, "localhost": true, "127.0.0.1": true, "[::1]": true, "host.docker.internal": true,
		"paperless.lan": false, "192.168.1.40": false, "[fd00::1]": false,
	} {
		Equal(t, host, paperless.IsInternal("http://"+host+":8000/archiv"), want)
	}
}
