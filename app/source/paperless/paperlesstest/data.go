package paperlesstest

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// Data is what a server holds, and how it is set up.
type Data struct {
	Accounts       []Account
	Tags           []Tag
	Fields         []Field
	Correspondents []Correspondent
	Documents      []Document
	Workflows      []Workflow

	Version string
	// SubPath is where it is served, such as "/paperless".
	SubPath string
	// OwnOrigin is where it believes itself to be, if not at the request's host.
	OwnOrigin string
	// MaxPageSize, unless zero, is lower than Paperless's own limit.
	MaxPageSize int
	// RemoteUserAPI has a wrong token answered with 403, as that setting does.
	RemoteUserAPI bool
	// QueueDown has bulk edits go as they do without Redis.
	QueueDown bool

	// WorkerLag is how long the worker takes to get to each document. With zero, it is dead.
	WorkerLag time.Duration
	// CallWebhook, unless nil, sends the empty POST of a workflow.
	CallWebhook func(address string)

	// queue has the documents that wait for the worker.
	queue []int
	// clock is the time of the last change. Each change takes a day.
	clock time.Time
}

func (d *Data) tick() time.Time {
	d.clock = cmp.Or(d.clock, time.Date(2026, 1, 29, 9, 0, 0, 0, time.UTC)).AddDate(0, 0, 1)
	return d.clock
}

// Add adds a document under the next id.
func (d *Data) Add(document Document) *Document {
	document.ID = len(d.Documents) + 1
	document.Title = cmp.Or(document.Title, fmt.Sprint(Title, " ", document.ID))
	document.Modified = d.tick()
	document.Added = cmp.Or(document.Added, document.Modified)
	d.Documents = append(d.Documents, document)
	return &d.Documents[document.ID-1]
}

// Document returns a document, or nil. A change through it leaves the time of
// the last change alone, as a bulk edit does until its background task has run.
func (d *Data) Document(id int) *Document {
	i := slices.IndexFunc(d.Documents, func(document Document) bool { return document.ID == id })
	if i < 0 {
		return nil
	}
	return &d.Documents[i]
}

// Edit is [Data.Document] for a change on the document's own page, which moves that time.
func (d *Data) Edit(id int) *Document {
	document := d.Document(id)
	document.Modified = d.tick()
	return document
}

// DeleteTag deletes a tag, and takes it off every document.
func (d *Data) DeleteTag(id int) {
	d.Tags = slices.DeleteFunc(d.Tags, func(tag Tag) bool { return tag.ID == id })
	for i := range d.Documents {
		d.Documents[i].Tags = slices.DeleteFunc(d.Documents[i].Tags, func(tag int) bool { return tag == id })
	}
}

func (d *Data) atLeast(major, minor int) bool {
	version := make([]int, 2)
	_, _ = fmt.Sscanf(d.Version, "%d.%d", &version[0], &version[1]) // anything else is very old
	return slices.Compare(version, []int{major, minor}) >= 0
}
