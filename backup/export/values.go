package export

import (
	"database/sql"
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"zaehlwerk/app/base/calendar"
)

// kind says how a column's values are spelt.
type kind int

const (
	text kind = iota
	number
	flag
	day
	instant
	object // JSON text
)

// json spells a value as the API does.
func (k kind) json(value sql.NullString) json.RawMessage {
	switch {
	case !value.Valid:
		return json.RawMessage("null")
	case k == number || k == object:
		return json.RawMessage(value.String)
	case k == flag:
		return json.RawMessage(strconv.FormatBool(value.String != "0"))
	case k == instant:
		return quote(calendar.Stamp(parseInstant(value.String)))
	}
	return quote(value.String)
}

// cell spells a value as a German spreadsheet reads it.
func (k kind) cell(value sql.NullString, zone *time.Location) string {
	switch {
	case !value.Valid || k == number:
		return value.String
	case k == flag && value.String == "0":
		return "nein"
	case k == flag:
		return "ja"
	case k == day:
		return calendar.Day(value.String).Time().Format("02.01.2006")
	case k == instant:
		return parseInstant(value.String).In(zone).Format("02.01.2006 15:04:05")
	case strings.IndexAny(value.String, "=+-@\t\r\n＝＋－＠") == 0: // it would be run as a formula
		return "'" + value.String
	}
	return value.String
}

func parseInstant(micros string) time.Time {
	n, _ := strconv.ParseInt(micros, 10, 64) // the column is an integer
	return time.UnixMicro(n)
}

func quote(text string) json.RawMessage {
	quoted, _ := json.Marshal(text) // any text can be encoded
	return quoted
}
