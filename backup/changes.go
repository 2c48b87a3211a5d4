package backup

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"zaehlwerk/app/base/db"
)

// rowQueries gives a query for each table that spells its rows as text. It
// leaves out the times of last use, which move while nothing happens.
const rowQueries = `
	SELECT format('SELECT concat_ws('','', %s) FROM "%w"', group_concat(format('quote("%w")', c.name), ', '), t.name)
		|| iif(t.name = 'state', ' WHERE name != ''` + planState + `''', '')
	FROM sqlite_schema t, pragma_table_info(t.name) c
	WHERE t.type = 'table' AND c.name NOT IN ('read_at', 'used_at')
	GROUP BY t.name ORDER BY t.name`

// fingerprint sums up the data, to tell whether it has changed since a backup.
// It only reads, so a night on which nothing happened costs an SD card nothing.
func (s *Service) fingerprint(ctx context.Context) (string, error) {
	sum := sha256.New()
	add := func(row string) error {
		_, err := fmt.Fprintln(sum, row)
		return err
	}
	err := s.DB.View(ctx, func(q db.Querier) error {
		queries, err := db.All(q, db.Column[string], rowQueries)
		if err != nil {
			return err
		}
		for _, query := range queries {
			if err := add(query); err != nil {
				return err
			}
			if err := db.Each(q, db.Column[string], add, query); err != nil {
				return err
			}
		}
		return nil
	})
	return hex.EncodeToString(sum.Sum(nil)), err
}

func (s *Service) databaseSize() (int64, error) {
	return db.Value[int64](s.DB, `SELECT (page_count - freelist_count) * page_size
		FROM pragma_page_count, pragma_freelist_count, pragma_page_size`)
}
