package field

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"strconv"
	"strings"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
)

// Decode fills a struct or a list from JSON, so that every refusal names its
// field. If the struct has a field of type [Values], that takes the members
// which no other field does.
func Decode(data []byte, target any) error {
	if !json.Valid(data) {
		return syntaxFault(data)
	}
	whole, value := bytes.TrimSpace(data), reflect.ValueOf(target).Elem()
	opening := map[reflect.Kind]byte{reflect.Struct: '{', reflect.Slice: '['}[value.Kind()]
	if whole[0] != opening {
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

// decodeValue replaces a value. A pointer stays nil only if its field is left
// out. null empties a text, list or object, but never passes for 0 or false.
func decodeValue(name string, data json.RawMessage, value reflect.Value) error {
	if value.Kind() == reflect.Pointer {
		value.Set(reflect.New(value.Type().Elem()))
		value = value.Elem()
	}
	value.SetZero()
	isNumber := value.CanInt() || value.CanFloat()
	var err error
	switch isNull := string(data) == "null"; {
	case isNull && (isNumber || value.Kind() == reflect.Bool):
		return wrongType(name, value.Type())
	case isNull:
		return nil
	case decodesItself(value.Type()):
		err = json.Unmarshal(data, value.Addr().Interface())
	case isNumber:
		return decodeNumber(name, data, value)
	case value.Kind() == reflect.Bool:
		return decodeTruth(name, data, value)
	case value.Kind() == reflect.Slice:
		return decodeList(name, data, value)
	case value.Kind() == reflect.Struct:
		if err := decodeObject(name, data, value); err != nil {
			return err
		}
	default:
		err = json.Unmarshal(data, value.Addr().Interface())
	}
	if own, ok := errors.AsType[*fault.Error](err); ok {
		return &fault.Error{Kind: own.Kind, Field: name, Message: own.Message}
	} else if err != nil {
		return wrongType(name, value.Type())
	}
	return clean(name, value)
}

func decodesItself(t reflect.Type) bool {
	pointer := reflect.PointerTo(t)
	return pointer.Implements(reflect.TypeFor[json.Unmarshaler]()) ||
		pointer.Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

// clean checks and tidies the types that have one right spelling.
func clean(name string, value reflect.Value) (err error) {
	switch typed := value.Addr().Interface().(type) {
	case *calendar.Day:
		*typed, err = calendar.ParseDay(name, string(*typed))
	case *calendar.TimeOfDay:
		*typed, err = calendar.ParseTimeOfDay(name, string(*typed))
	case *calendar.Span:
		*typed, err = calendar.ParseSpan(name, string(typed.From), string(typed.Until))
	case Chooser:
		choice := input.Trim(value.String())
		if choice != "" {
			choice, err = input.Choice(name, choice, typed.Choices()...)
		}
		value.SetString(choice)
	}
	return err
}

// spelling returns a JSON text without its quotes, and any other value as it stands.
func spelling(data json.RawMessage) string {
	text := string(data)
	_ = json.Unmarshal(data, &text) // what is no text leaves it as it is
	return text
}

// Number reads a JSON number, also one in quotes, as templates send it.
func Number(data json.RawMessage) (float64, bool) {
	if number, err := strconv.ParseFloat(string(data), 64); err == nil {
		return number, true
	}
	return input.Number(spelling(data))
}

func decodeTruth(name string, data json.RawMessage, value reflect.Value) error {
	truth, ok := input.Truth(spelling(data))
	if !ok {
		return wrongType(name, value.Type())
	}
	value.SetBool(truth)
	return nil
}

func decodeNumber(name string, data json.RawMessage, value reflect.Value) error {
	const largestExact = 1 << 53
	number, ok := Number(data)
	isWhole := number == math.Trunc(number) && math.Abs(number) < largestExact
	switch {
	case ok && value.CanFloat():
		value.SetFloat(number)
	case ok && isWhole && !value.OverflowInt(int64(number)):
		value.SetInt(int64(number))
	default:
		return wrongType(name, value.Type())
	}
	return nil
}

func decodeList(name string, data json.RawMessage, list reflect.Value) error {
	var items []json.RawMessage
	if json.Unmarshal(data, &items) != nil {
		return wrongType(name, list.Type())
	}
	list.Set(reflect.MakeSlice(list.Type(), len(items), len(items)))
	for i, item := range items {
		if string(item) == "null" { // it would pass for an empty item, and so for none
			return wrongType(name, list.Type().Elem())
		}
		if _, isNumber := Number(item); isNumber && list.Type().Elem().Kind() == reflect.String {
			item = encode(reflect.ValueOf(spelling(item))) // templates send an id such as 12 without its quotes
		}
		if err := decodeValue(name, item, list.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func decodeObject(name string, data json.RawMessage, object reflect.Value) error {
	// Member by member, since a map would silently keep the last of two with one name.
	members := json.NewDecoder(bytes.NewReader(data))
	if opening, _ := members.Token(); opening != json.Delim('{') {
		return wrongType(name, object.Type())
	}
	known, rest := OfType(object.Type()), restOf(object)
	seen := map[string]bool{}
	for members.More() {
		token, _ := members.Token() // the whole text is valid JSON
		given, _ := token.(string)
		var data json.RawMessage
		if err := members.Decode(&data); err != nil {
			return err
		}
		path := strings.TrimPrefix(name+"."+input.Excerpt(given), ".")
		if seen[input.Fold(given)] {
			return fault.Field(path, "api.field_twice")
		}
		seen[input.Fold(given)] = true
		f, isKnown := known.Named(input.Trim(given))
		switch {
		case isKnown:
			if err := decodeValue(path, data, object.FieldByIndex(f.index)); err != nil {
				return err
			}
		case rest != nil:
			rest.members = append(rest.members, member{input.Trim(given), data})
			rest.beside = known
		default:
			return unknownField(path, known)
		}
	}
	return nil
}

func restOf(object reflect.Value) *Values {
	for _, member := range object.Fields() {
		if member.Type() == reflect.TypeFor[Values]() {
			return member.Addr().Interface().(*Values)
		}
	}
	return nil
}

func unknownField(name string, known List) error {
	return fault.Field(name, "api.unknown_field", strings.Join(known.Names(), ", "))
}

func wrongType(name string, want reflect.Type) *fault.Error {
	switch want.Kind() {
	case reflect.String:
		return fault.Field(name, "api.want_text")
	case reflect.Bool:
		return fault.Field(name, "api.want_bool")
	case reflect.Slice:
		return fault.Field(name, "api.want_list")
	case reflect.Struct:
		return fault.Field(name, "api.want_object")
	default:
		return fault.Field(name, "api.want_number")
	}
}
