//go:build bench

package bench

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"zaehlwerk/app"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/when"
	"zaehlwerk/app/entry"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/source/paperless/paperlesstest"
	"zaehlwerk/e2e/harness"
)

// What each person brings to a [livedIn] household, so that ten times the people have ten times of everything.
const (
	entriesEach    = 500 // half of them shared, and half of those on either list ticked off
	documentsEach  = 50  // in the group's Paperless, and as many in one of their own
	scansEach      = 10
	auditLinesEach = 100
	eventsEach     = 100
)

// livedIn is a household after two years. Everybody counts in its group, and has a Paperless, a lamp and a phone.
// The group has a Paperless, a scanner's folder and a lamp. Anna is the admin, and her Paperless is the group's.
type livedIn struct {
	*harness.Server
	groupID     string
	anna, group harness.Client
}

func startLivedIn(b *testing.B, people int) livedIn {
	h := livedIn{Server: harness.ServeEvents(b)}
	h.anna = h.AddUser("anna", true)
	harness.Check(b, h.Stop())
	members := []harness.Client{h.anna}
	fill(b, h.Data, func(a *app.App) {
		users, group := addPeople(b, a, people)
		// The entries come before the members, since each would be counted for all of them.
		addEntries(b, a, users, group)
		joinGroup(b, a, users, group)
		backdateDeeds(b, a)
		addAuditLines(b, a, users)
		for _, user := range users[1:] {
			key, err := a.Accounts.CreateKey(audit.CommandLine, user, "", "schreiben")
			harness.Check(b, err)
			members = append(members, harness.NewClient(b, h.URL, key))
		}
		h.groupID = group.ID.String()
	})
	h.Start()
	h.group = h.Client(groupName, "schreiben")
	h.connectSources(b, members)
	h.connectReceivers(b, members)
	settle(b, h.Process)
	return h
}

const groupName = "Haushalt"

func addPeople(b *testing.B, a *app.App, people int) ([]account.User, account.User) {
	anna, err := a.Accounts.Named("anna")
	harness.Check(b, err)
	users := []account.User{anna}
	for len(users) < people {
		link, err := a.Accounts.Invite(audit.CommandLine, account.Draft{Name: "user" + strconv.Itoa(len(users))})
		harness.Check(b, err)
		users = append(users, link.User)
	}
	made, err := a.Accounts.CreateGroup(audit.CommandLine, account.GroupDraft{Name: new(groupName)})
	harness.Check(b, err)
	return users, made.User
}

func addEntries(b *testing.B, a *app.App, users []account.User, group account.User) {
	inBulk(b, entriesEach*len(users), func(i int) error {
		owner := []account.User{group, users[i/entriesEach]}[i%2].Acting()
		draft := entry.Draft{
			Kind: new("frist"), Title: new(fmt.Sprint("Müllgebühren Haus ", i)),
			Due: new(time.Now().AddDate(0, 0, i%397-30).Format(time.DateOnly)),
		}
		if i%3 == 0 {
			draft.Note = new(fmt.Sprintf("%d,50 €, Kassenzeichen K-%07d", i%300, i))
		}
		if i%7 == 0 {
			draft.Repeat = &entry.Repeat{Every: 1, Unit: when.Month}
		}
		e, err := a.Entries.Create(owner, draft)
		if err == nil && i%4 < 2 {
			_, err = a.Entries.Patch(owner, entry.Ref{Seq: e.Seq}, entry.Draft{Done: new(true)})
		}
		return err
	})
}

func joinGroup(b *testing.B, a *app.App, users []account.User, group account.User) {
	for _, user := range users {
		harness.Check(b, a.Accounts.Join(audit.CommandLine, group.ID, user.ID))
		_, err := a.Accounts.SetCounting(user, group.ID, true)
		harness.Check(b, err)
	}
}

// backdateDeeds spreads the deeds over the 700 days before yesterday.
func backdateDeeds(b *testing.B, a *app.App) {
	day := (24 * time.Hour).Microseconds()
	harness.Check(b, a.DB.Write(func(tx *db.Tx) error {
		return tx.Exec(`UPDATE deeds SET at = at - ? * (701 - 700 * id / (SELECT max(id) FROM deeds))`, day)
	}))
}

func addAuditLines(b *testing.B, a *app.App, users []account.User) {
	inBulk(b, auditLinesEach*len(users), func(i int) error {
		user := users[i%len(users)]
		return a.DB.Write(func(tx *db.Tx) error {
			return account.RecordFor(tx, user.ID, user.Name, audit.KeyRevoked, "Skript")
		})
	})
}

func (h livedIn) connectSources(b *testing.B, members []harness.Client) {
	folder, shared := b.TempDir(), startArchive(b, documentsEach*len(members))
	for i := range scansEach * len(members) {
		harness.Check(b, os.WriteFile(filepath.Join(folder, fmt.Sprintf("scan%d.pdf", i)), []byte("%PDF"), 0o600))
	}
	archives := map[harness.Client]string{h.group: shared, h.anna: shared}
	places := []string{folder, shared}
	for _, member := range members[1:] {
		archives[member] = startArchive(b, documentsEach)
		places = append(places, archives[member])
	}
	h.anna.Call("PUT werkbank/quellen", `["`+strings.Join(places, `","`)+`"]`, nil)
	h.group.Call("POST ich/quellen", fmt.Sprintf(`{"art":"ordner","pfad":%q}`, folder), nil)
	for owner, archive := range archives {
		owner.Call("POST ich/quellen", fmt.Sprintf(
			`{"art":"paperless","url":%q,"token":%q,"aufgabenTags":[%d],"fristFeld":%d,"titel":true,"abhaken":true}`,
			archive, paperlesstest.Token("anna"), paperlesstest.ToDo, paperlesstest.Due), nil)
	}
}

func (h livedIn) connectReceivers(b *testing.B, members []harness.Client) {
	target := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"id":"1","event":"message","topic":"handy"}`) // as ntfy confirms; lamps ignore it
	}))
	b.Cleanup(target.Close)
	h.anna.Call("PUT werkbank/ziele", fmt.Sprintf(`[%q]`, target.URL), nil)
	h.group.Call("POST ich/webhooks", fmt.Sprintf(`{"url":"%s/flur"}`, target.URL), nil)
	for i, member := range members {
		member.Call("POST ich/webhooks", fmt.Sprintf(`{"url":"%s/lampe%d"}`, target.URL, i), nil)
		member.Call("POST ich/webhooks", fmt.Sprintf(`{"empfaenger":"ntfy","url":"%s/handy"}`, target.URL), nil)
		member.Call("POST ich/alarme", `{"name":"Viel Post","zaehler":"neuePost","schwelle":1000}`, nil)
	}
	hook := h.anna.AddEventWebhook(target.URL, "document.added")
	publishEvents(b, h.anna, int64(eventsEach*len(members)))
	h.anna.AwaitDeliveries(hook)
}
