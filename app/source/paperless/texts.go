package paperless

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"runtime"
	"slices"

	"zaehlwerk/app/counter"
	"zaehlwerk/app/source"
	"zaehlwerk/app/source/letter"
)

const (
	// maxLetters is how many of the inbox's newest documents are looked at, and lettersPerRequest how many at a time.
	maxLetters        = 500
	lettersPerRequest = 3
	// maxBatch is the most bytes of a reply with several texts. Longer ones are asked for one by one.
	maxBatch = 1 << 20
	longText = 50_000
)

// suggestions has an entry for each held document whose text was read. It is zero if that holds no deadline.
type suggestions map[ID]counter.Suggestion

// unread returns the documents whose text is still to be read, the newest first.
func (s *Settings) unread(last *snapshot) (ids []ID) {
	if !s.FindDeadlines {
		return nil
	}
	inbox := slices.DeleteFunc(slices.Clone(last.documents), func(d document) bool { return !d.mail })
	slices.SortFunc(inbox, func(a, b document) int {
		return cmp.Or(cmp.Compare(b.added, a.added), cmp.Compare(b.id, a.id))
	})
	for _, d := range inbox[:min(len(inbox), maxLetters)] {
		if _, wasRead := last.suggestions[d.id]; !wasRead && d.lacksDate() {
			ids = append(ids, d.id)
		}
	}
	return ids
}

// Examine reads the texts of a few letters, and keeps nothing of them but the deadline that each names.
func (s *Settings) Examine(ctx context.Context, j source.Job) (memory any, more bool, _ error) {
	next := *j.Memory.(*snapshot)
	unread := s.unread(&next)
	batch := unread[:min(len(unread), lettersPerRequest)]
	if len(batch) == 0 {
		return &next, false, nil
	}
	found := suggestions{}
	maps.Copy(found, next.suggestions) // pages read the old ones
	c := s.client(j)
	err := c.findDeadlines(ctx, batch, maxBatch, found)
	if errors.Is(err, errTooLarge) {
		for _, id := range batch {
			// A text that is too long even by itself is a book rather than a letter.
			if err := c.findDeadlines(ctx, []ID{id}, maxReply, found); err != nil && !errors.Is(err, errTooLarge) {
				return nil, false, err
			}
		}
	} else if err != nil {
		return nil, false, err
	}
	next.suggestions = found
	return &next, len(unread) > len(batch), nil
}

func (c client) findDeadlines(ctx context.Context, ids []ID, maxBytes int, found suggestions) error {
	for _, id := range ids {
		found[id] = counter.Suggestion{}
	}
	request := c.documentsRequest(withIDs(ids, "id,content"))
	request.WholeReply = int64(maxBytes)
	reply := c.http.Do(ctx, request)
	if len(reply.Body) > maxBytes {
		return errTooLarge
	}
	type text struct {
		ID      ID     `json:"id"`
		Content string `json:"content"`
	}
	_, err := decodePage(reply, func(t text) error {
		if !slices.Contains(ids, t.ID) { // the filter was lost on the way
			return errQueryLost
		}
		if deadline, ok := letter.Deadline(t.Content); ok {
			found[t.ID] = counter.Suggestion{Due: deadline.Day, Reason: deadline.Words, Early: deadline.Early}
		}
		if len(t.Content) > longText {
			// The search has left megabytes behind. Left alone, several letters' worth would pile up.
			runtime.GC()
		}
		return nil
	})
	return err
}

// forgetClosed drops the suggestions for documents that are no longer held.
func (next *snapshot) forgetClosed() {
	next.suggestions = maps.Clone(next.suggestions)
	maps.DeleteFunc(next.suggestions, func(id ID, _ counter.Suggestion) bool {
		_, isHeld := next.find(id)
		return !isHeld
	})
}
