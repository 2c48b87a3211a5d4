package reminder

import (
	"maps"
	"slices"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/notice"
)

// Past these limits, arrivals are merely counted and further notices add nothing to the sentence.
const (
	maxItems   = 100
	maxNotices = 50
)

// Marks are all that a phone is still to be told. They are stored as JSON.
type Marks struct {
	// Tried was in a message that is not confirmed yet, and Fresh has come since.
	// They are apart so that a success clears only what was sent.
	Tried Untold `json:"tried,omitzero"`
	Fresh Untold `json:"fresh,omitzero"`
	// Held says that they have waited for the end of the quiet hours.
	Held bool `json:"held,omitempty"`
	// Rested is the first day on which the rest of an item has ended, which the next summary tells.
	Rested calendar.Day `json:"rested,omitempty"`
	// Words are those of the message that is not confirmed yet.
	Words string `json:"words,omitempty"`

	Summaries SummaryLog `json:"summaries,omitzero"`
	Pace      Pace       `json:"pace,omitzero"`
}

// Untold is news and notices.
type Untold struct {
	// Items has what each arrived item added, and Plain what arrived without an identity.
	Items   map[counter.Key]counter.Numbers `json:"items,omitempty"`
	Plain   counter.Numbers                 `json:"plain,omitzero"`
	Notices []notice.Brief                  `json:"notices,omitempty"`
}

// IsZero reports whether there is nothing to tell.
func (u Untold) IsZero() bool { return len(u.Items) == 0 && u.Plain.IsZero() && len(u.Notices) == 0 }

func (m Marks) since(now time.Time) counter.Since {
	return counter.Since{Summary: m.Summaries.since(now), Rested: m.Rested}
}

func (m Marks) untold() Untold { return m.Tried.with(m.Fresh) }

// with returns both as one. It changes neither.
func (u Untold) with(more Untold) Untold {
	all := Untold{
		Items: map[counter.Key]counter.Numbers{}, Plain: u.Plain.Plus(more.Plain), Notices: slices.Clone(u.Notices),
	}
	maps.Copy(all.Items, u.Items)
	for key, added := range more.Items {
		earlier, known := all.Items[key]
		if known || len(all.Items) < maxItems {
			all.Items[key] = earlier.AtLeast(added)
		} else {
			all.Plain = all.Plain.Plus(added)
		}
	}
	for _, brief := range more.Notices {
		if !slices.Contains(all.Notices, brief) && len(all.Notices) < maxNotices {
			all.Notices = append(all.Notices, brief)
		}
	}
	return all
}

// news counts the arrivals that are still there. Plain counts have no items to
// look up, so they are only capped: no more can be new than there are.
func (u Untold) news(facts Facts) counter.Numbers {
	sum := u.Plain
	for key, added := range u.Items {
		sum = sum.Plus(added.AtMost(facts.Items[key]))
	}
	return sum.AtMost(facts.Numbers)
}
