package backup_test

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"zaehlwerk/app"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/config"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/webhook"
	"zaehlwerk/backup"
)

// BenchmarkLargeDatabase backs up and restores 500 MB in a running server,
// while the numbers change every 50 ms. It needs Linux and 3 GB of disk. The
// memory is the whole process's, so run it alone:
//
//	go test ./backup -run '^$' -bench LargeDatabase -benchtime 1x
func BenchmarkLargeDatabase(b *testing.B) {
	var delivered atomic.Int64
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { delivered.Add(1) }))
	defer receiver.Close()
	cfg := must(config.Flags{Data: b.TempDir(), Debounce: "10ms", Spacing: "10ms"}.Parse())
	a := must(app.Open(cfg, app.Options{Log: slog.New(slog.DiscardHandler)}))
	fill(a, 500_000_000)
	anna := must(a.Accounts.Invite("anna", account.Draft{Name: "anna", Admin: true})).User
	_, _, err := a.Webhooks.Create(anna.Acting(), webhook.Draft{Name: new("Flur"), URL: &receiver.URL})
	must(0, err)

	ctx, stop := context.WithCancel(b.Context())
	var running sync.WaitGroup
	running.Go(func() { must(0, a.Run(ctx, must(net.Listen("tcp", "127.0.0.1:0")))) })
	running.Go(func() {
		for n := int64(1); ctx.Err() == nil; n++ {
			share := counter.Report{UserID: anna.ID, Source: "bench", Numbers: counter.Numbers{NewMail: n}}
			err := a.DB.Write(func(tx *db.Tx) error { return a.Counters.Set(tx, share) })
			if !fault.Is(err, fault.Unavailable) { // a restore refuses writes
				must(0, err)
			}
			time.Sleep(50 * time.Millisecond)
		}
	})
	for b.Loop() {
		file := must(os.Create(filepath.Join(b.TempDir(), "backup")))
		start, before := time.Now(), delivered.Load()
		must(0, a.Backups.Create(ctx, "anna", file, sheet.Recipient()))
		b.ReportMetric(time.Since(start).Seconds(), "backup-s")
		b.ReportMetric(float64(delivered.Load()-before), "delivered-during-backup")
		b.ReportMetric(float64(must(file.Stat()).Size())/1e6, "backup-MB")

		start = time.Now()
		must(file.Seek(0, 0))
		unpacked := must(backup.Unpack(ctx, cfg, file, sheetSecret()))
		must(a.Backups.Restore(ctx, "anna", unpacked, backup.Choices{Resend: true}))
		b.ReportMetric(time.Since(start).Seconds(), "restore-s")
		must(0, file.Close())
	}
	stop()
	running.Wait()
	must(0, a.Close())
	peak := regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindSubmatch(must(os.ReadFile("/proc/self/status")))[1]
	b.ReportMetric(must(strconv.ParseFloat(string(peak), 64))/1024, "peak-RSS-MiB")
}

// fill grows the database to a size, in rows of 1 KB with an index.
func fill(a *app.App, size int) {
	const rows = 500
	insert := fmt.Sprintf(`INSERT INTO audit_log (at, actor, action, subject)
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d)
		SELECT ?, 'ben', 'ziel.freigegeben', hex(randomblob(480)) FROM n`, rows)
	for must(db.Value[int](a.DB, `SELECT page_count * page_size FROM pragma_page_count, pragma_page_size`)) < size {
		must(0, a.DB.Write(func(tx *db.Tx) error { return tx.Exec(insert, tx.Now) }))
	}
}
