package api

import (
	"net/http"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/counter"
)

type itemJSON struct {
	ID         string           `json:"id"`
	Source     *string          `json:"quelle" jsonschema:"the source's id; null for a list, and for what members add"`
	Group      *string          `json:"gruppe" jsonschema:"the id of the group whose item it is"`
	Title      *string          `json:"titel"`
	From       *string          `json:"von"`
	Note       *string          `json:"notiz"`
	Due        *calendar.Day    `json:"faellig"`
	Rest       *calendar.Day    `json:"erinnern" jsonschema:"the day until which it counts in no number"`
	Counts     []counter.Name   `json:"zaehlt" jsonschema:"the numbers that it counts in; none beyond its lead time"`
	Size       int64            `json:"anzahl" jsonschema:"how much it adds to each of them"`
	Link       *string          `json:"url"`
	Actions    []counter.Action `json:"aktionen"`
	AsOf       *string          `json:"standVon" jsonschema:"the last good read, if its source is in doubt"`
	Suggestion *suggestionJSON  `json:"vorschlag" jsonschema:"a deadline that its text names; take it with faellig"`
	PutBack    bool             `json:"zurueckgesetzt,omitempty" jsonschema:"its source has reversed a recent action"`
}

type suggestionJSON struct {
	Due    calendar.Day `json:"faellig"`
	Reason string       `json:"grund" jsonschema:"the letter's own words"`
	Early  bool         `json:"eherFrueh,omitempty" jsonschema:"true if it was counted from the letter's date"`
}

func (s *handlers) itemRoutes() []route {
	const search = "Only what has each of these words in its title, sender or note."
	return []route{
		op("GET /api/v1/ich/posten", read, http.StatusOK, "What is behind the numbers, the most urgent first",
			s.listItems).
			paged(map[string]string{
				"zahl": "Only what counts in this number, such as ueberfaellig.", "suche": search,
			}),
		op("PATCH /api/v1/ich/posten/{id}", write, http.StatusOK, "Tick an item off, rest or move it, or undo",
			s.patchItem),
		op("GET /api/v1/ich/verlauf", read, http.StatusOK, "What people did, the latest first", s.listDeeds).
			paged(map[string]string{"suche": search}),
	}
}

func (s *handlers) listItems(c *call, _ none) (_ []itemJSON, err error) {
	filter := counter.Filter{Search: counter.NewSearch(c.query("suche"))}
	name := c.query("zahl")
	if name != "" {
		filter.Number, err = input.Choice("zahl", name, counter.Names...)
		if err != nil {
			return nil, err
		}
	}
	after, ok := counter.ParsePosition(c.query("nach"))
	if !ok && c.query("nach") != "" {
		return nil, fault.Field("nach", "api.cursor")
	}
	rows, err := pageOf(c,
		func(limit int) ([]counter.Row, error) { return s.Counters.Rows(c.Owner, filter, after, limit) },
		func(row counter.Row) string { return row.Position.String() })
	if err != nil {
		return nil, err
	}
	states, err := s.Counters.States(c.Owner)
	return each(rows, func(row counter.Row) itemJSON { return c.showItem(row, states.Of(row.SourceRef)) }), err
}

func (c *call) showItem(row counter.Row, source counter.SourceState) itemJSON {
	item := itemJSON{
		ID: row.ID(), Group: c.groupOf(row.Owner), Title: orNull(row.Title), From: orNull(row.From),
		Due: orNull(row.Due), Counts: row.CountsIn(), Size: row.Size(), Link: orNull(row.Link),
		Rest: orNull(row.Rest), Note: orNull(row.Note), Actions: append([]counter.Action{}, row.Actions...),
	}
	if row.Source != counter.List {
		item.Source = orNull(row.Source)
	}
	item.PutBack = row.PutBack
	if row.Suggestion.Due != "" {
		item.Suggestion = new(suggestionJSON(row.Suggestion))
	}
	if source.Unsure {
		item.AsOf = stamp(source.Read)
	}
	return item
}

// groupOf is the id of an owner other than the caller, which can only be one of their groups.
func (c *call) groupOf(owner db.ID) *string {
	if owner == 0 || owner == c.Owner.ID {
		return nil
	}
	return new(owner.String())
}

func (s *handlers) patchItem(c *call, request counter.Request) (counter.Counters, error) {
	if err := s.Counters.Change(c.r.Context(), c.Actor, c.param("id"), request); err != nil {
		return counter.Counters{}, err
	}
	return s.Counters.Of(c.Owner.ID)
}
