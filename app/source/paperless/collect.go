package paperless

import (
	"context"
	"net/url"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/counter"
)

const (
	// maxHeld is the most documents that a source holds one by one.
	maxHeld = 2000
	// mailFirst is how much of the inbox comes before the deadlines.
	mailFirst = 500
	// A listing that has taken hurryAfter goes on with pages of hurriedRows, so that
	// a slow server gives its numbers within the time limit. Each row costs it time.
	hurryAfter  = 5 * time.Second
	hurriedRows = 500

	newestFirst = "-added,-id"
)

// collector gathers a source's open documents.
type collector struct {
	client
	filter
	// fields is what is asked of each document.
	fields string
	// begun is when the read began.
	begun time.Time

	held map[ID]document
	// beyond counts what is left out. partial is also true if that counts in no number yet.
	beyond  counter.Numbers
	partial bool
}

// found is the first documents of a list, and how many it has in all.
type found struct {
	first []document
	total int64
}

// collect holds the newest of the inbox, then the earliest deadlines, then the
// newest to-dos, and then more of the inbox.
func (c *collector) collect(ctx context.Context, today calendar.Day, lead int) error {
	c.held = map[ID]document{}
	mail, err := c.fetch(ctx, c.mail(), newestFirst)
	if err != nil {
		return err
	}
	for i := range mail.first {
		mail.first[i].mail = true // it may have an inbox tag that the account cannot see
	}
	c.hold(mail.first[:min(mailFirst, len(mail.first))])

	// A second key would get a server error, so ties stay in Paperless's order.
	deadlines, err := c.fetch(ctx, c.deadlines(firstDay, lastDay), "custom_field_"+c.dueField.String())
	if err != nil {
		return err
	}
	c.hold(deadlines.first)

	toDos, err := c.fetch(ctx, c.toDos(), newestFirst)
	if err != nil {
		return err
	}
	c.hold(toDos.first)
	c.hold(mail.first)

	c.beyond.NewMail = c.leftOut(mail.total, func(d document) bool { return d.mail })
	c.beyond.ToDo = c.leftOut(toDos.total, func(d document) bool { return d.toDo })
	moreDeadlines := c.leftOut(deadlines.total, func(d document) bool { return d.due != "" }) > 0
	c.partial = moreDeadlines || !c.beyond.IsZero()
	if moreDeadlines {
		return c.countDeadlines(ctx, today, lead)
	}
	return nil
}

// fetch lists one page. Paging could skip or repeat a document, since the list moves meanwhile.
func (c *collector) fetch(ctx context.Context, query url.Values, ordering string) (list found, _ error) {
	if query == nil {
		return list, nil
	}
	s := selection{filter: query, ordering: ordering, rows: c.pageSize(), fields: c.fields}
	page, err := c.documents(ctx, s, func(r row) {
		list.first = append(list.first, c.classify(r))
	})
	list.total = page.count
	return list, err
}

func (c *collector) pageSize() int {
	switch {
	case len(c.held) == maxHeld:
		return 1
	case time.Since(c.begun) > hurryAfter:
		return hurriedRows
	}
	return maxHeld
}

// hold takes documents while there is room. One that is in two lists is kept as it was
// first seen, and is new mail if either list says so.
func (c *collector) hold(documents []document) {
	for _, d := range documents {
		held, known := c.held[d.id]
		if known {
			held.mail = held.mail || d.mail
			c.held[d.id] = held
		} else if len(c.held) < maxHeld {
			c.held[d.id] = d
		}
	}
}

// leftOut is how many of a query's matches are not held as such.
func (c *collector) leftOut(matches int64, counts func(document) bool) int64 {
	for _, d := range c.held {
		if counts(d) {
			matches--
		}
	}
	return max(matches, 0) // a document may have changed between two lists
}

// countDeadlines has Paperless count those that are not held.
func (c *collector) countDeadlines(ctx context.Context, today calendar.Day, lead int) (err error) {
	if today == "" {
		return fault.New(fault.Invalid, "paperless.no_clock")
	}
	between := func(from, to calendar.Day) (int64, error) {
		matches, err := c.count(ctx, c.deadlines(from, to))
		return c.leftOut(matches, func(d document) bool { return from <= d.due && d.due <= to }), err
	}
	c.beyond.Overdue, err = between(firstDay, today.Add(-1))
	if err != nil {
		return err
	}
	c.beyond.Upcoming, err = between(today, today.Add(lead))
	return err
}
