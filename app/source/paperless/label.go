package paperless

import (
	"context"
	"maps"
	"slices"
	"time"

	"zaehlwerk/app/counter"
	"zaehlwerk/app/source"
)

// idsPerRequest keeps a request's address well below the 4 KB that servers take.
const idsPerRequest = 200

// names is what is slow to ask and seldom changes. It is kept for an hour.
type names struct {
	asked time.Time
	// correspondents has an empty name for one that the account may not see.
	correspondents map[ID]string
	inbox          []ID
	listedAllTags  bool
}

// addCorrespondents asks for those that are not known. A failure costs only
// their names, until the next listing, and so does not fail the read.
func (n *names) addCorrespondents(ctx context.Context, c client, documents []document) {
	known := map[ID]string{}
	maps.Copy(known, n.correspondents)
	unknown := map[ID]bool{}
	for _, d := range documents {
		if _, isKnown := known[d.correspondent]; !isKnown && d.correspondent != 0 {
			unknown[d.correspondent] = true
		}
	}
	n.correspondents = known // a new map, since pages read the old one
	for ids := range slices.Chunk(slices.Collect(maps.Keys(unknown)), idsPerRequest) {
		found, err := c.list(ctx, "correspondents", ids...)
		if err != nil {
			return
		}
		for _, id := range ids {
			correspondent, _ := found.Find(id)
			known[id] = correspondent.Name
		}
	}
}

// Describe names documents from memory. Before the first read, it knows just their links.
func (s *Settings) Describe(memory any, ids []int64) counter.Description {
	last, isRead := memory.(*snapshot)
	if !isRead {
		last = new(snapshot)
	}
	labels := make(map[int64]counter.Label, len(ids))
	for _, id := range ids {
		label := counter.Label{Link: documentLink(s.linkBase(), ID(id))}
		if i, isHeld := last.find(ID(id)); isHeld {
			d := last.documents[i]
			label.Title, label.From = d.title, last.names.correspondents[d.correspondent]
			label.Actions = last.actions(d)
			if d.lacksDate() {
				label.Suggestion = last.suggestions[d.id]
			}
		}
		labels[id] = label
	}
	return counter.Description{Labels: labels, Links: last.filter.listLinks(s.linkBase(), last.day, s.Lead)}
}

func (last *snapshot) actions(d document) (actions []counter.Action) {
	if d.canRead && last.mayEdit {
		actions = append(actions, counter.MarkRead)
	}
	if d.canFinish && (last.mayEditFields || last.mayEdit && last.filter.doneField == 0) {
		actions = append(actions, counter.MarkDone)
	}
	if d.canPostpone && last.mayEditFields {
		actions = append(actions, counter.Postpone)
	}
	return actions
}

// Recall fetches the titles and senders of documents, open or not. It knows none unless titles are wanted.
func (s *Settings) Recall(ctx context.Context, j source.Job, ids []int64) (map[int64]counter.Label, error) {
	labels := map[int64]counter.Label{}
	if !s.Titles {
		return labels, nil
	}
	c := s.client(j)
	var found []document
	for some := range slices.Chunk(asIDs(ids), idsPerRequest) {
		_, err := c.documents(ctx, withIDs(some, "id,title,correspondent"), func(r row) {
			found = append(found, document{id: r.ID, title: r.title(), correspondent: r.Correspondent})
		})
		if err != nil {
			return nil, err
		}
	}
	var senders names
	if last, isRead := j.Memory.(*snapshot); isRead {
		senders = last.names
	}
	senders.addCorrespondents(ctx, c, found)
	for _, d := range found {
		labels[int64(d.id)] = counter.Label{Title: d.title, From: senders.correspondents[d.correspondent]}
	}
	return labels, ctx.Err() // labels that lack their senders for want of time are not to be kept
}
