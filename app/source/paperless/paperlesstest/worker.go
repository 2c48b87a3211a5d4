package paperlesstest

import (
	"maps"
	"slices"
	"time"
)

// Workflow runs in the worker for each document that was added or updated.
type Workflow struct {
	ID       int
	Name     string
	Disabled bool
	// IfTagged, unless zero, is the tag that a document must have.
	IfTagged int

	AddTags, RemoveTags, RemoveFields []int
	// Webhook is the address that it calls, if any.
	Webhook string
}

// BulkEdit changes documents as the list page does: at once, but the time of
// their last change moves, and workflows run, only when the worker gets to each.
func (d *Data) BulkEdit(change func(*Document), ids ...int) {
	for _, id := range ids {
		change(d.Document(id))
	}
	d.Enqueue(ids...)
}

// Enqueue leaves documents for the worker, as Paperless does with those that were added or edited.
func (d *Data) Enqueue(ids ...int) { d.queue = append(d.queue, ids...) }

// wakeWorker has the worker take the next document, unless it is busy or dead. It needs the lock.
func (s *Server) wakeWorker() {
	if s.working || s.data.WorkerLag == 0 || len(s.data.queue) == 0 {
		return
	}
	s.working = true
	time.AfterFunc(s.data.WorkerLag, func() {
		var webhooks []string
		var call func(string)
		s.Change(func(d *Data) {
			webhooks, call = d.work(d.queue[0]), d.CallWebhook
			d.queue, s.working = d.queue[1:], false
		})
		for _, address := range webhooks {
			call(address)
		}
	})
}

// work runs the workflows on a document, and returns the webhooks to call.
func (d *Data) work(id int) (webhooks []string) {
	document := d.Edit(id)
	for _, w := range d.Workflows {
		if w.Disabled || w.IfTagged != 0 && !slices.Contains(document.Tags, w.IfTagged) {
			continue
		}
		d.retag(document, w.AddTags, w.RemoveTags)
		document.Values = maps.Clone(document.Values)
		maps.DeleteFunc(document.Values, func(field int, _ any) bool { return slices.Contains(w.RemoveFields, field) })
		if w.Webhook != "" && d.CallWebhook != nil {
			webhooks = append(webhooks, w.Webhook)
		}
	}
	return webhooks
}
