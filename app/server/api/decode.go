package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/server/site"
)

// body reads the request's text, whatever its Content-Type. spelt is the limit in words.
func (c *call) body(limit int64, spelt string) ([]byte, error) {
	data, err := io.ReadAll(http.MaxBytesReader(c.w, c.r.Body, limit))
	if err != nil {
		return nil, site.BodyFault(err, spelt)
	}
	// Windows programs lead with a byte order mark.
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil || !utf8.Valid(data) {
		return nil, fault.New(fault.Unreadable, "input.encoding")
	}
	return data, nil
}

// decode reads a JSON body of the usual size.
func (c *call) decode(target any) error {
	data, err := c.body(site.MaxBody, "64 KB")
	if err != nil {
		return err
	}
	return decodeJSON(data, target)
}

// decodeJSON fills target so that every refusal can name its field.
func decodeJSON(data []byte, target any) error {
	if !json.Valid(data) {
		return syntaxFault(data)
	}
	whole, value := bytes.TrimSpace(data), reflect.ValueOf(target).Elem()
	if opening := map[reflect.Kind]byte{reflect.Struct: '{', reflect.Slice: '['}[value.Kind()]; whole[0] != opening {
		return &fault.Error{Kind: fault.Unreadable, Message: wrongType("", value.Type()).Message}
	}
	return decodeValue("", whole, value)
}

func syntaxFault(data []byte) error {
	syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage)))
	if !ok || input.Trim(string(data)) == "" {
		return fault.New(fault.Unreadable, "api.no_body")
	}
	return fault.New(fault.Unreadable, "api.not_json", strconv.FormatInt(syntax.Offset, 10))
}

// decodeValue fills a value. A pointer stays nil only if its field is left out.
// null empties a text, list or object, but never passes for 0 or false.
func decodeValue(field string, data json.RawMessage, value reflect.Value) error {
	if value.Kind() == reflect.Pointer {
		value.Set(reflect.New(value.Type().Elem()))
		value = value.Elem()
	}
	var err error
	custom, isCustom := value.Addr().Interface().(json.Unmarshaler)
	switch isNull := string(data) == "null"; {
	case isNull && (value.CanInt() || value.CanFloat() || value.Kind() == reflect.Bool):
		return wrongType(field, value.Type())
	case isNull:
		return nil
	case isCustom:
		err = custom.UnmarshalJSON(data)
	case value.Kind() == reflect.Struct:
		return decodeObject(field, data, value)
	case value.Kind() == reflect.Slice && holdsNull(data): // it would pass for an empty item, and so for none
		return wrongType(field, value.Type().Elem())
	default:
		err = json.Unmarshal(data, value.Addr().Interface())
	}
	if own, ok := errors.AsType[*fault.Error](err); ok {
		return &fault.Error{Kind: own.Kind, Field: field, Message: own.Message}
	} else if err != nil {
		return wrongType(field, value.Type())
	}
	return nil
}

func holdsNull(list json.RawMessage) bool {
	var items []*json.RawMessage
	return json.Unmarshal(list, &items) == nil && slices.Contains(items, nil)
}

func decodeObject(field string, data json.RawMessage, object reflect.Value) error {
	// Member by member, since a map would silently keep the last of two with one name.
	members := json.NewDecoder(bytes.NewReader(data))
	if opening, _ := members.Token(); opening != json.Delim('{') {
		return wrongType(field, object.Type())
	}
	known := membersOf(object.Type())
	names := known.names
	seen := make([]bool, len(names))
	for members.More() {
		token, _ := members.Token() // the whole body is valid JSON
		given, _ := token.(string)
		var member json.RawMessage
		if err := members.Decode(&member); err != nil {
			return err
		}
		i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, input.Trim(given)) })
		path := strings.TrimPrefix(field+"."+input.Excerpt(given), ".")
		if i < 0 {
			return fault.Field(path, "api.unknown_field", strings.Join(names, ", "))
		}
		if seen[i] {
			return fault.Field(path, "api.field_twice")
		}
		seen[i] = true
		if err := decodeValue(path, member, object.FieldByIndex(known.indexes[i])); err != nil {
			return err
		}
	}
	return nil
}

// memberList has a struct's JSON names, and where each one's field is.
type memberList struct {
	names   []string
	indexes [][]int
}

var memberLists sync.Map // reflect.Type → memberList

func membersOf(t reflect.Type) (list memberList) {
	if cached, ok := memberLists.Load(t); ok {
		return cached.(memberList)
	}
	for _, f := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(f.Tag.Get("json"), ","); name != "" && name != "-" {
			list.names, list.indexes = append(list.names, name), append(list.indexes, f.Index)
		}
	}
	memberLists.Store(t, list)
	return list
}

func wrongType(field string, want reflect.Type) *fault.Error {
	switch want.Kind() {
	case reflect.String:
		return fault.Field(field, "api.want_text")
	case reflect.Bool:
		return fault.Field(field, "api.want_bool")
	case reflect.Slice:
		return fault.Field(field, "api.want_list")
	case reflect.Struct:
		return fault.Field(field, "api.want_object")
	default:
		return fault.Field(field, "api.want_number")
	}
}
