package db_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
)

// copiesOf counts a text in the database's file and its log.
func copiesOf(t *testing.T, d *db.DB, text string) (n int) {
	t.Helper()
	for _, suffix := range []string{"", "-wal"} {
		content, err := os.ReadFile(d.Path() + suffix)
		must(t, err)
		n += bytes.Count(content, []byte(text))
	}
	return n
}

func TestAScrubLeavesNoByteOfWhatWasDeleted(t *testing.T) {
	d := open(t)
	must(t, d.Migrate())
	must(t, d.Write(func(tx *db.Tx) error {
		if err := tx.Exec(`CREATE INDEX by_text ON notes (text)`); err != nil {
			return err
		}
		random := rand.New(rand.NewPCG(1, 2))
		for _, n := range random.Perm(2000) {
			padding := strings.Repeat("x", random.IntN(300))
			text := fmt.Sprint(padding, []string{"sentinel", "kept"}[n%2])
			if err := tx.Exec(`INSERT INTO notes VALUES (?, ?)`, n, text); err != nil {
				return err
			}
		}
		return nil
	}))
	if n := copiesOf(t, d, "sentinel"); n < 1000 {
		t.Fatalf("the search finds only %d of the texts while they exist", n)
	}
	must(t, d.Write(func(tx *db.Tx) error {
		if err := tx.Exec(`DELETE FROM notes WHERE n % 2 = 0`); err != nil {
			return err
		}
		return tx.Scrub()
	}))
	Equal(t, "copies left", copiesOf(t, d, "sentinel"), 0)
	Equal(t, "rows kept", value[int](t, d, `SELECT count(*) FROM notes`), 1000)
	Equal(t, "scrubs due", value[int](t, d, `SELECT count(*) FROM state WHERE name = 'scrub_due'`), 0)
}

func TestAFailedPartOfAWriteLeavesNothing(t *testing.T) {
	d := open(t)
	var ran []string
	must(t, d.Write(func(tx *db.Tx) error {
		tx.AfterCommit(func() { ran = append(ran, "whole") })
		err := tx.Try(func(tx *db.Tx) error {
			tx.AfterCommit(func() { ran = append(ran, "part") })
			if err := note(tx, 1); err != nil {
				return err
			}
			panic("half done")
		})
		if err == nil || !strings.Contains(err.Error(), "half done") {
			t.Errorf("the part ended with %v", err)
		}
		return note(tx, 2)
	}))
	Equal(t, "rows", value[string](t, d, `SELECT group_concat(n) FROM notes`), "2")
	Equal(t, "what ran after the commit", strings.Join(ran, " "), "whole")
}
