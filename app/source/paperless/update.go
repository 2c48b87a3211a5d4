package paperless

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"time"

	"zaehlwerk/app/source"
)

// maxEdited is how many edited documents are taken in one by one. With more, all open ones are listed.
const maxEdited = 200

// errOutdated says that only a listing can bring a snapshot up to date.
var errOutdated = errors.New("the open documents must be listed again")

// updater brings a copy of the last snapshot up to date, without listing the open documents.
type updater struct {
	*snapshot
	client client
	fields string
	titles bool
}

func (u updater) update(ctx context.Context, j source.Job) error {
	if err := u.fetchItems(ctx, j.Changed); err != nil {
		return err
	}
	switch {
	case j.Scope == source.ChangedItems: // a person waits for this read, so all else is left to the next
		return nil
	case u.day != j.Today, time.Since(u.listed) >= thoroughEvery:
		return errOutdated
	case j.Scope == source.Announced:
		return u.fetchEdited(ctx)
	case u.doubtful:
		return errOutdated
	case j.Scope == source.AfterPokes:
		return u.check(ctx, &u.signs.archive)
	}
	return u.check(ctx, u.signs.routine()...)
}

// check fetches the edited documents if a sign shows that there are some, and then compares the sign's number.
func (u updater) check(ctx context.Context, signs ...*sign) error {
	for _, sign := range signs {
		if sign == nil {
			if !u.signs.dashboardHolds(u.client.dashboard(ctx)) {
				return errOutdated
			}
			continue
		}
		now, err := u.client.ask(ctx, sign.query)
		if err == nil && now.lastEdit.After(u.lastEdit) {
			err = u.fetchEdited(ctx)
		}
		if err != nil {
			return err
		}
		if u.doubtful || now.count != sign.matches || now.version != u.version {
			return errOutdated
		}
	}
	return nil
}

// fetchEdited takes in the documents that were edited since the last read, open or not.
func (u updater) fetchEdited(ctx context.Context) error {
	edited := selection{ordering: "-modified", rows: maxEdited, fields: u.fields}
	if !u.lastEdit.IsZero() {
		edited.filter = url.Values{"modified__gt": {u.lastEdit.Format(time.RFC3339Nano)}}
	}
	var documents []document
	lastEdit := u.lastEdit
	page, err := u.client.documents(ctx, edited, func(r row) {
		documents = append(documents, u.filter.classify(r))
		if r.Modified.After(lastEdit) {
			lastEdit = r.Modified.UTC()
		}
	})
	if err != nil {
		return err
	}
	if page.count > int64(len(documents)) || !u.take(ctx, documents) {
		return errOutdated
	}
	u.lastEdit = lastEdit
	return nil
}

// fetchItems takes in documents that were just changed from here. Their time moves only when the worker gets to them.
func (u updater) fetchItems(ctx context.Context, items []int64) error {
	for ids := range slices.Chunk(asIDs(items), idsPerRequest) {
		var documents []document
		_, err := u.client.documents(ctx, withIDs(ids, u.fields), func(r row) {
			documents, ids = append(documents, u.filter.classify(r)), without(ids, []ID{r.ID})
		})
		if err != nil {
			return err
		}
		for _, id := range ids { // it is gone, or this account never saw it
			documents = append(documents, document{id: id})
		}
		u.take(ctx, documents)
	}
	return nil
}

// take puts documents in place of what was held of them. It reports whether that has made the numbers right.
//
// It cannot be sure of that if more documents are open than are held, or if the account does not see all of the
// inbox tags that count. The snapshot is then doubtful, and is listed again once nobody waits and the pokes have ended.
func (u updater) take(ctx context.Context, changed []document) (isRight bool) {
	if len(changed) == 0 {
		return true
	}
	u.documents = slices.Clone(u.documents) // pages read the old ones
	u.doubtful = u.doubtful || u.partial || u.filter.anyInbox
	isRight = !u.filter.anyInbox
	for _, d := range changed {
		i, isHeld := u.find(d.id)
		switch {
		case isHeld:
			u.signs.follow(&u.documents[i], d, false)
			u.documents[i] = d
			if !d.isOpen() {
				u.documents = slices.Delete(u.documents, i, i+1)
			}
		case !d.isOpen():
			u.signs.follow(nil, d, d.added > u.lastEdit.UnixMicro())
		case u.partial || len(u.documents) >= maxHeld: // it may be among those that are only counted
			isRight, u.doubtful = false, true
		default:
			u.signs.follow(nil, d, d.added > u.lastEdit.UnixMicro())
			u.documents = slices.Insert(u.documents, i, d)
		}
	}
	if u.titles {
		u.names.addCorrespondents(ctx, u.client, u.documents)
	}
	return isRight
}
