package field

import (
	"encoding/json"
	"fmt"
	"reflect"
)

// Store returns the settings as JSON for the database, and apart from that the credential
// for the vault: a text as it is, anything else as JSON, several fields as one object, and "" for none.
func Store(settings any) (plain, credential string) {
	members, parts := map[string]json.RawMessage{}, map[string]json.RawMessage{}
	for _, f := range Of(settings) {
		switch value := f.in(settings); {
		case !f.Sealed:
			members[f.Name] = encode(value)
		case value.IsZero():
		case len(Of(settings).Sealed()) > 1:
			parts[f.Name] = encode(value)
			credential = string(encode(reflect.ValueOf(parts)))
		case value.Kind() == reflect.String:
			credential = value.String()
		default:
			credential = string(encode(value))
		}
	}
	return string(encode(reflect.ValueOf(members))), credential
}

// Load fills blank settings with what [Store] gave. A field that was not stored has its default.
func Load(settings any, plain string) error {
	if err := json.Unmarshal([]byte(plain), Defaults(settings)); err != nil {
		return fmt.Errorf("reading stored settings: %w", err)
	}
	return nil
}

// SetCredential puts what [Store] gave into the sealed fields, if there are any. "" empties them.
func SetCredential(settings any, credential string) error {
	sealed := Of(settings).Sealed()
	for _, f := range sealed {
		f.in(settings).SetZero()
	}
	if len(sealed) == 0 || credential == "" {
		return nil
	}
	target := settings
	if len(sealed) == 1 {
		target = sealed[0].in(settings).Addr().Interface()
	}
	if text, isText := target.(*string); isText {
		*text = credential
	} else if json.Unmarshal([]byte(credential), target) != nil {
		return fmt.Errorf("the stored %s is not JSON", sealed[0].Name) // the decoder's error may quote it
	}
	return nil
}

// Sealed returns the sealed fields.
func (l List) Sealed() List { return l.Where(func(f Field) bool { return f.Sealed }) }

// Show returns a reply's members: for each field of the list but the sealed
// ones, what the settings have, or null if they are nil or of another kind.
func (l List) Show(settings any) json.RawMessage {
	var own List
	if settings != nil {
		own = Of(settings)
	}
	object := []byte("{")
	for _, f := range l.Where(func(f Field) bool { return !f.Sealed }) {
		data := json.RawMessage("null")
		if f, isOwn := own.Named(f.Name); isOwn && !f.Sealed && (!f.Null || !f.in(settings).IsZero()) {
			data = encode(f.in(settings))
		}
		if len(object) > 1 {
			object = append(object, ',')
		}
		object = fmt.Appendf(object, "%q:%s", f.Name, data)
	}
	return append(object, '}')
}

func encode(value reflect.Value) json.RawMessage {
	if value.Kind() == reflect.Slice && value.Len() == 0 {
		return json.RawMessage("[]")
	}
	data, _ := json.Marshal(value.Interface()) // settings are plain data
	return data
}
