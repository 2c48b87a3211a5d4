package account

import (
	"slices"
	"strings"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
)

// Tie is something of a group's that ends when one of its members leaves.
type Tie struct {
	Group, Member db.ID
	Kind          TieKind
	Name          string
}

// Fields lists the targets for a query of group, member, kind and name.
func (t *Tie) Fields() []any { return []any{&t.Group, &t.Member, &t.Kind, &t.Name} }

// TieKind is the sort of thing that a tie is.
type TieKind string

// The kinds of tie.
const (
	TiedDisplay  TieKind = "display"  // its link was made by the member
	TiedCalendar TieKind = "calendar" // likewise its address
	TiedKey      TieKind = "key"      // made by the member
	TiedSource   TieKind = "source"   // it reads with the member's token
	TiedWebhook  TieKind = "webhook"  // the member chose its address
)

// Ties is a list of them.
type Ties []Tie

// TiedBy adds a function that lists the ties of all groups to things of another package.
func (s *Service) TiedBy(list func(db.Querier) (Ties, error)) { s.tieLists = append(s.tieLists, list) }

// Ties returns the ties of all groups.
func (s *Service) Ties(q db.Querier) (Ties, error) {
	ties, err := db.All(q, (*Tie).Fields,
		`SELECT user_id, made_by, CASE level WHEN ? THEN ? WHEN ? THEN ? ELSE ? END, name FROM api_keys
		WHERE made_by IS NOT NULL ORDER BY id`,
		string(LevelCounters), string(TiedDisplay), string(LevelCalendar), string(TiedCalendar), string(TiedKey))
	if err != nil {
		return nil, err
	}
	for _, list := range s.tieLists {
		more, err := list(q)
		if err != nil {
			return nil, err
		}
		ties = append(ties, more...)
	}
	return ties, nil
}

// Of returns the ties between one group and one member.
func (all Ties) Of(group, member db.ID) Ties {
	return slices.DeleteFunc(slices.Clone(all), func(t Tie) bool { return t.Group != group || t.Member != member })
}

// Sentences name the ties, and say for each kind what the member's leaving does to it.
func (all Ties) Sentences() (sentences []i18n.Message) {
	for _, kind := range []TieKind{TiedDisplay, TiedCalendar, TiedKey, TiedSource, TiedWebhook} {
		var names []string
		for _, tie := range all {
			if tie.Kind == kind {
				names = append(names, tie.Name)
			}
		}
		if len(names) > 0 {
			sentences = append(sentences, i18n.M("group.ends."+string(kind), strings.Join(names, ", ")))
		}
	}
	return sentences
}

// OnTiesCut has fn called once a member has left a group in which something was tied to them.
func (s *Service) OnTiesCut(fn func(tx *db.Tx, leaver Actor, cut Ties) error) { s.tiesCut = fn }
