package api

import (
	"context"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/counter"
)

// titlePatience is how long a list of deeds waits for the titles of documents.
const titlePatience = 2 * time.Second

type deedJSON struct {
	At       *string        `json:"zeit"`
	Who      *string        `json:"wer"`
	Action   counter.Action `json:"aktion" jsonschema:"erledigt, gelesen, faellig, erinnern, genommen or rueckgaengig"`
	Item     string         `json:"posten" jsonschema:"the id that the item had"`
	Title    *string        `json:"titel"`
	Due      *calendar.Day  `json:"faellig" jsonschema:"the date that was dealt with or set"`
	Previous *calendar.Day  `json:"vorher" jsonschema:"the date that it replaced"`
}

func (s *handlers) listDeeds(c *call, _ none) ([]deedJSON, error) {
	ctx, cancel := context.WithTimeout(c.r.Context(), titlePatience)
	defer cancel()
	search := counter.NewSearch(c.query("suche"))
	if search != "" {
		_ = s.Counters.RecallAllTitles(ctx, c.Owner) // a source that is away costs only its titles
	}
	fetch := func(cursor db.ID, limit int) ([]counter.Deed, error) {
		return s.Counters.Deeds(c.Owner, search, cursor, limit)
	}
	deeds, err := page(c, fetch, func(deed counter.Deed) db.ID { return deed.ID })
	if err != nil {
		return nil, err
	}
	_ = s.Counters.RecallTitles(ctx, c.Owner, deeds) // as above
	return each(deeds, func(d counter.Deed) deedJSON {
		return deedJSON{
			stamp(d.At), orNull(d.Who), d.Action, d.RowID(), orNull(d.Title), orNull(d.Due), orNull(d.Previous),
		}
	}), nil
}
