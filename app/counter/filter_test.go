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
	// A second source on the same server sees each item as the first sees the one so many places on.
	for _, shifts := range [][]int{{0}, {0, 0}, {0, 4}, {0, 50}} {
		Run(t, func(_ *testing.T, w *World) {
			anna := w.User("anna")
			today := calendar.DayOf(w.App.DB.Now(), w.App.Accounts.Zone(anna.User))
			kinds := everyKindOfItem(today)
			counts := map[int64]counter.Numbers{}
			for source, shift := range shifts {
				report := letters(anna, fmt.Sprint(101+source))
				report.Items = slices.Concat(kinds[shift:], kinds[:shift])
				for i := range report.Items {
					id := int64(i + 1)
					report.Items[i].ID = id
					counts[id] = counts[id].AtLeast(report.Items[i].Counts(today))
				}
				set(w, report)
			}
			checkFilters(w, anna, counts)
		})
	}
}

// checkFilters reads the rows of each filter in short pages, and compares them with what each item counts.
func checkFilters(w *World, viewer *Client, counts map[int64]counter.Numbers) {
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
		for id, numbers := range counts {
			if keep(numbers) {
				want = append(want, id)
			}
		}
		for after := (counter.Position{}); ; {
			rows, err := w.App.Counters.Rows(viewer.User, filter, after, 20)
			w.Check(err)
			if len(rows) == 0 {
				break
			}
			for _, row := range rows {
				got, after = append(got, row.ItemID), row.Position
			}
		}
		slices.Sort(got)
		slices.Sort(want)
		Equal(w.T, fmt.Sprintf("%+v", filter), fmt.Sprint(got), fmt.Sprint(want))
		if filter.Later {
			later, err := w.App.Counters.LaterCount(viewer.User)
			w.Check(err)
			Equal(w.T, "the count of the later ones", later, len(want))
		}
	}
}
