package entry

import (
	"testing"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/table"
)

func FuzzAnyTextGivesEntriesOrARefusalInWords(f *testing.F) {
	f.Add("Verträge\nTitel;Fällig;Turnus;Status\nGas;31.1.2027;jährlich;x\nSumme;;;")
	f.Add("Milch, Eier morgen\n- TÜV 03/2028")
	f.Add("1.\tGas\t1/31/27\tmonthly\n2.\t\"a\nb\"\t2/3/27")
	f.Add("benutzer;id;titel;faellig;erledigtVon;alle;einheit;ersterTermin\na;1;x;28.02.2027;;1;monat;31.01.2027")
	f.Fuzz(func(t *testing.T, text string) {
		var entries []Entry
		read, err := table.Read([]byte(text), table.Search{Suits: func([]table.Row) bool { return true }})
		if err == nil {
			l := layoutOf(read, anyDay)
			entries, err = l.entries()
		}
		if fault.Is(err, fault.Internal) {
			t.Fatal(err)
		}
		for _, e := range entries {
			if e.Title == "" || e.Due == "" && (e.Kind == Deadline || e.Repeats()) || e.tickedOff(anyDay).Due < e.Due {
				t.Fatalf("%+v", e)
			}
		}
	})
}
