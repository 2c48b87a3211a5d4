package db

// State reads one of the instance's single values. A missing one is T's zero.
func State[T any](q Querier, name string) (T, error) {
	value, _, err := Find(q, func(v *T) []any { return []any{JSON(v)} }, `SELECT value FROM state WHERE name = ?`, name)
	return value, err
}

// SetState writes one of the instance's single values.
func SetState[T any](tx *Tx, name string, value T) error {
	return tx.Exec(`INSERT OR REPLACE INTO state (name, value) VALUES (?, ?)`, name, JSON(&value))
}
