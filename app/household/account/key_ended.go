package account

import "zaehlwerk/app/base/db"

// A group's key ends when the member who made it leaves, as they may have kept a copy. The
// display, calendar or script behind it then stands still, so the others are asked what to do.

// endKeysMadeBy revokes a leaver's keys, and adds them to [EndedKeys].
func endKeysMadeBy(tx *db.Tx, actor string, leaver Actor) error {
	keys, err := db.All(tx, (*Key).basics, `SELECT id, name, level FROM api_keys WHERE user_id = ? AND made_by = ?`,
		leaver.Owner.ID, leaver.Person.ID)
	if err != nil {
		return err
	}
	for _, key := range keys {
		if err := revokeKey(tx, actor, leaver.Owner, key.ID); err != nil {
			return err
		}
		if err := tx.Exec(`INSERT INTO ended_keys (user_id, name, level) VALUES (?, ?, ?)`,
			leaver.Owner.ID, key.Name, string(key.Level)); err != nil {
			return err
		}
	}
	return nil
}

func (k *Key) basics() []any { return []any{&k.ID, &k.Name, &k.Level} }

// EndedKeys returns a group's keys that have ended with their maker's leaving,
// and on which nobody has decided yet. Their ids are no API key's.
func EndedKeys(q db.Querier, group db.ID) ([]Key, error) {
	return db.All(q, (*Key).basics, `SELECT id, name, level FROM ended_keys WHERE user_id = ? ORDER BY id`, group)
}

// DoWithoutKey decides that one of [EndedKeys] is not replaced.
func (s *Service) DoWithoutKey(group, id db.ID) error {
	return s.db.Write(func(tx *db.Tx) error {
		return tx.Exec(`DELETE FROM ended_keys WHERE id = ? AND user_id = ?`, id, group)
	})
}

// noteReplacement takes a new key for the successor of one of [EndedKeys] that has its name and level.
func noteReplacement(tx *db.Tx, owner db.ID, name string, level Level) error {
	return tx.Exec(`DELETE FROM ended_keys
		WHERE id = (SELECT min(id) FROM ended_keys WHERE user_id = ? AND name = ? AND level = ?)`,
		owner, name, string(level))
}
