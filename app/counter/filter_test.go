package counter_test

import (
	"fmt"
	"slices"
	"testing"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/counter"
)

// everyKindOfItem has each mix of flags, with no date and with dates on both sides of today and of the lead time.
func everyKindOfItem(today calendar.Day) (items []counter.Item) {
	dates := []calendar.Day{""}
	for _, days := range []int{-1, 0, 1, 7, 8, 365, 366} {
		dates = append(dates, today.Add(days))
	}
	for flags := range 8 {
		for _, due := range dates {
			if due == "" && flags&3 == 0 { // that is nothing open
				continue
			}
			for _, lead := range []int{0, 7, counter.MaxLead} {
				items = append(items, counter.Item{
					ID: int64(len(items) + 1), Due: due, Lead: lead,
					Mail: flags&1 != 0, ToDo: flags&2 != 0, Repeats: flags&4 != 0,
				})
			}
		}
	}
	return items
}

func TestAFilterFindsExactlyTheItemsThatCountSo(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna := w.User("anna")
		today := calendar.DayOf(w.App.DB.Now(), w.App.Accounts.Zone(anna.User))
		report := letters(anna, "101")
		report.Items = everyKindOfItem(today)
		set(w, report)

		later, err := w.App.Counters.LaterCount(anna.User)
		w.Check(err)
		counting := func(item counter.Item) bool { return !item.Counts(today).IsZero() }
		Equal(t, "the count of the later ones", later, len(slices.DeleteFunc(slices.Clone(report.Items), counting)))

		keeps := map[counter.Filter]func(counter.Numbers) bool{
			{}:               func(counter.Numbers) bool { return true },
			{Later: true}:    counter.Numbers.IsZero,
			{Counting: true}: func(n counter.Numbers) bool { return !n.IsZero() },
		}
		for _, name := range counter.Names {
			keeps[counter.Filter{Number: name}] = func(n counter.Numbers) bool { return n.Get(name) > 0 }
		}
		for filter, keep := range keeps {
			var got, want []int64
			for _, item := range report.Items {
				if keep(item.Counts(today)) {
					want = append(want, item.ID)
				}
			}
			rows, err := w.App.Counters.Rows(anna.User, filter, counter.Position{}, len(report.Items))
			w.Check(err)
			for _, row := range rows {
				got = append(got, row.ItemID)
			}
			slices.Sort(got)
			Equal(t, fmt.Sprintf("%+v", filter), fmt.Sprint(got), fmt.Sprint(want))
		}
	})
}
