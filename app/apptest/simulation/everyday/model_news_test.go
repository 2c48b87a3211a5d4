package everyday_test

import "time"

// phone rings for all four numbers.
type phone struct {
	owner account
	// isDevice is true for a browser, which is told titles. The others are ntfy.
	isDevice bool
	// sleeps is true for one with quiet hours and a daily summary.
	sleeps bool
}

var phones = []phone{
	{owner: anna}, {owner: ben}, {owner: cem}, {owner: home}, {owner: club},
	{owner: anna, sleeps: true}, {owner: home, sleeps: true},
	{owner: ben, isDevice: true}, {owner: cem, isDevice: true},
}

// The times of day at which a phone's rules change.
const (
	quietUntil = 7 * time.Hour
	morning    = 7*time.Hour + 30*time.Minute
	quietFrom  = 22 * time.Hour
)

// untold is what a phone is still to hear: what has arrived in which numbers, and whose rest has ended.
type untold struct {
	news  map[thing]numbers
	rests map[thing]bool
	// lastMorning is the last day on which it was told of rests.
	lastMorning day
}

func newUntold() untold { return untold{news: map[thing]numbers{}, rests: map[thing]bool{}} }

// announce makes a change. What then counts where it did not is news, but not to whoever typed it on the pages.
// Deeds, undos, imports and changes of a group do not come through here, and so are news to nobody.
func (m *model) announce(typist account, change func()) {
	var before [nobody]map[thing]numbers
	for _, a := range accounts {
		before[a] = m.counted(a)
	}
	change()
	for i, p := range phones {
		for t, now := range m.counted(p.owner) {
			if p.owner != typist {
				m.untold[i].add(t, now.over(before[p.owner][t]))
			}
		}
	}
}

func (u untold) add(t thing, rise numbers) {
	if rise != (numbers{}) {
		u.news[t] = u.news[t].or(rise)
	}
}

// beginDay moves the deadlines on, which is news. The end of a rest is told in the morning instead.
func (m *model) beginDay(today day) {
	restEnds := func(r row) bool { return r != nil && r.restsUntil(m.today) != 0 && r.restsUntil(today) == 0 }
	for i, p := range phones {
		shown := m.shown(p.owner)
		for t, r := range m.rowsOf(m.parts(p.owner)) {
			if restEnds(shown[t]) {
				m.untold[i].rests[t] = true
			} else if !restEnds(r) {
				m.untold[i].add(t, r.counts(today).over(r.counts(m.today)))
			}
		}
	}
	m.today = today
}

// telling is what a phone hears at one time.
type telling struct {
	news numbers
	// goneFiles came and went meanwhile. The app knows no file's name, so it may still count them.
	goneFiles int
	rests     int
	// lateRests have ended too, but their things came to the list only after that. They may be told.
	lateRests []thing
	// things are all that it is about.
	things map[thing]bool
}

// tell returns what a phone must have heard by a time of day, as far as it still holds. It never hears that again.
func (m *model) tell(phone int, at time.Duration) telling {
	p, u, told := phones[phone], m.untold[phone], telling{things: map[thing]bool{}}
	if p.sleeps && (at < quietUntil || at >= quietFrom) {
		return told
	}
	counted, shown := m.counted(p.owner), m.shown(p.owner)
	for t, rise := range u.news {
		if holds := rise.and(counted[t]); holds != (numbers{}) {
			told.news, told.things[t] = told.news.plus(holds), true
		} else if t.kind == aFile {
			told.goneFiles++
		}
	}
	clear(u.news)
	if at < morning {
		return told
	}
	for t, r := range shown {
		// An undo or an earlier date in the night leaves no rest to tell of.
		switch hasEnded := r.restsUntil(u.lastMorning) != 0 && r.restsUntil(m.today) == 0; {
		case hasEnded && u.rests[t]:
			told.rests, told.things[t] = told.rests+1, true
		case hasEnded:
			told.lateRests = append(told.lateRests, t)
		}
	}
	clear(u.rests)
	m.untold[phone].lastMorning = m.today
	return told
}
