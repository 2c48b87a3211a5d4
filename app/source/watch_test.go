package source_test

import (
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"time"

	"zaehlwerk/app"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/field"
	"zaehlwerk/app/config"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/source"
)

// The kernel's events take real time, so this is the one test without a fake clock.
func TestFolderEventsCauseARead(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	cfg, err := config.Flags{Data: t.TempDir(), Debounce: "10ms", PollInterval: "24h"}.Parse()
	check(err)
	a, err := app.Open(cfg, app.Options{Log: slog.New(slog.DiscardHandler)})
	check(err)
	t.Cleanup(func() { check(a.Close()) })
	counts := make(chan int64, 100)
	a.Counters.OnChange(func(tx *db.Tx, change counter.Change) error {
		tx.AfterCommit(func() { counts <- change.After.NewMail })
		return nil
	})
	await := func(want int64) {
		t.Helper()
		for limit := time.After(time.Minute); ; {
			select {
			case got := <-counts:
				if got == want {
					return
				}
			case <-limit:
				t.Fatalf("neuePost never became %d", want)
			}
		}
	}
	stop, err := a.Sources.Start()
	check(err)
	t.Cleanup(stop)
	link, err := a.Accounts.Invite(audit.CommandLine, account.Draft{Name: "anna", Admin: true})
	check(err)
	dir := t.TempDir()
	draft := source.Draft{Kind: new("ordner"), Fields: field.Values{}.With("pfad", dir)}
	_, err = a.Sources.Create(t.Context(), link.User.Acting(), draft)
	check(err)

	touch(t, dir, "a.pdf")
	await(1)
	touch(t, dir, "b.pdf.part")
	check(os.Rename(filepath.Join(dir, "b.pdf.part"), filepath.Join(dir, "b.pdf")))
	await(2)
	touch(t, dir, "new/c.pdf")
	await(3)
	touch(t, dir, "new/d.pdf")
	await(4)
	check(os.RemoveAll(filepath.Join(dir, "new")))
	await(2)
}
