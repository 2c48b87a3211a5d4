package db

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// ID is a row's id. The zero ID is stored as NULL and matches no row.
type ID int64

// ParseID reads an id from an address. Anything else gives the zero ID.
func ParseID(text string) ID {
	n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	if err != nil {
		return 0
	}
	return ID(n)
}

func (id ID) String() string { return strconv.FormatInt(int64(id), 10) }

// Scan implements [sql.Scanner].
func (id *ID) Scan(value any) error {
	n, _ := value.(int64) // NULL is the zero ID
	*id = ID(n)
	return nil
}

// bind stores times as Unix microseconds, and zero times and ids as NULL.
func bind(args []any) []any {
	for i, arg := range args {
		switch v := arg.(type) {
		case time.Time:
			args[i] = v.UnixMicro()
			if v.IsZero() {
				args[i] = nil
			}
		case ID:
			args[i] = int64(v)
			if v == 0 {
				args[i] = nil
			}
		}
	}
	return args
}

func scanner(target any) any {
	if t, ok := target.(*time.Time); ok {
		return Time(t)
	}
	return target
}

// Time scans a time column into t. NULL is the zero time.
func Time(t *time.Time) sql.Scanner { return (*timeColumn)(t) }

type timeColumn time.Time

func (t *timeColumn) Scan(value any) error {
	*t = timeColumn{}
	if micros, ok := value.(int64); ok {
		*t = timeColumn(time.UnixMicro(micros).UTC())
	}
	return nil
}

// JSONColumn keeps a value as JSON text, both as an argument and as a scan
// target. A value whose IsZero method says so is NULL.
type JSONColumn[T any] struct{ value *T }

// JSON wraps a value for a JSON column.
func JSON[T any](value *T) JSONColumn[T] { return JSONColumn[T]{value} }

// Value implements [driver.Valuer].
func (c JSONColumn[T]) Value() (driver.Value, error) {
	if z, ok := any(c.value).(interface{ IsZero() bool }); ok && z.IsZero() {
		return nil, nil //nolint:nilnil // nil is SQL's NULL
	}
	data, err := json.Marshal(c.value)
	return string(data), err
}

// Scan implements [sql.Scanner].
func (c JSONColumn[T]) Scan(value any) error {
	switch text := value.(type) {
	case nil:
		return nil
	case string:
		if strings.Contains(text, "\x00") { // a blank sector within one value is beyond SQLite's check
			return fmt.Errorf("%w: a JSON value has lost bytes", errDamaged)
		}
		return json.Unmarshal([]byte(text), c.value)
	}
	return fmt.Errorf("a JSON column holds %T", value)
}
