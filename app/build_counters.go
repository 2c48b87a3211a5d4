package app

import (
	"zaehlwerk/app/counter"
	"zaehlwerk/app/entry"
)

// buildCounters makes the sums and the built-in list.
func (a *App) buildCounters() {
	a.Counters = counter.New(a.DB, a.Accounts, a.dispatcher)
	a.Entries = entry.New(a.DB, a.Counters)
	a.Counters.UseLists(a.Entries)
	a.Accounts.OnZoneChange(a.Counters.Recount)
	a.Accounts.OnPartsChange(a.Counters.Recount)
	a.hourly("prune the numbers' history", a.Counters.Prune)
	a.hourly("prune what people did", a.Counters.PruneDeeds)
}
