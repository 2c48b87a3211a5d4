package app_test

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	"filippo.io/age"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/config"
	"zaehlwerk/app/household/audit"
)

// withoutWaits lets delivery run while the clock stands still.
func withoutWaits(f *config.Flags) { f.Debounce, f.Spacing = "0s", "0s" }

func TestFiftyWritersBesidePruningBackupAndDelivery(t *testing.T) {
	const writers, rounds = 50, 10
	Run(t, func(t *testing.T, w *World) {
		receiver := w.Receiver("http://nodered.lan")
		var clients []*Client
		for i := range writers / 5 {
			clients = append(clients, w.Admin(fmt.Sprint("user", i)))
			clients[i].Webhook(fmt.Sprint(receiver.URL, "/", i))
		}
		w.Check(w.App.DB.Write(func(tx *db.Tx) error {
			return tx.Exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 10000)
				INSERT INTO attempts (webhook_id, message_id, kind, number, at, duration, status, body, reply)
				SELECT 1, i, 'probe', 1, 1, 0, 200, '', '' FROM n`)
		}))
		identity, err := age.GenerateX25519Identity()
		w.Check(err)

		var running sync.WaitGroup
		running.Go(func() { Equal(t, "pruning", w.App.Webhooks.Prune(t.Context(), w.Now()), nil) })
		running.Go(func() {
			Equal(t, "backup", w.App.Backups.Create(t.Context(), audit.CommandLine, io.Discard, identity.Recipient()),
				nil)
		})
		for i := range writers {
			running.Go(func() {
				for range rounds {
					reply := clients[i%len(clients)].Do("POST ich/eintraege", `{"art":"post","titel":"Brief"}`)
					Equal(t, "status", reply.Status, 201)
				}
			})
		}
		running.Wait()
		w.Sleep(time.Second)

		holds := map[string]int64{}
		for _, got := range receiver.Take() {
			if got.Counters.NewMail < holds[got.URI] {
				t.Errorf("%s went back from %d to %d", got.URI, holds[got.URI], got.Counters.NewMail)
			}
			holds[got.URI] = got.Counters.NewMail
		}
		for i, client := range clients {
			Equal(t, "stand", client.Counters().Stand, 5*rounds)
			Equal(t, "what the receiver holds", holds[fmt.Sprint("/", i)], 5*rounds)
		}
		Equal(t, "errors in the log", strings.Count(w.Log(), "ERROR"), 0)
	}, withoutWaits)
}
