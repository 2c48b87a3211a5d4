package field

import (
	"encoding/json"
	"fmt"
	"reflect"
)

// Store returns the settings as JSON for the database, and apart from that the
// credential for the vault: a text as it is, anything else as JSON, and "" for none.
func Store(settings any) (plain, credential string) {
	members := map[string]json.RawMessage{}
	for _, f := range Of(settings) {
		switch value := f.in(settings); {
		case !f.Sealed:
			members[f.Name] = encode(value)
		case value.Kind() == reflect.String:
			credential = value.String()
		case !value.IsZero():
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

// SetCredential puts what [Store] gave into the sealed field, if there is one. "" empties it.
func SetCredential(settings any, credential string) error {
	f, found := Of(settings).Credential()
	if !found {
		return nil
	}
	value := f.in(settings)
	value.SetZero()
	if value.Kind() == reflect.String {
		value.SetString(credential)
	} else if credential != "" && json.Unmarshal([]byte(credential), value.Addr().Interface()) != nil {
		return fmt.Errorf("the stored %s is not JSON", f.Name) // the decoder's error may quote it
	}
	return nil
}

// Credential returns the sealed field.
func (l List) Credential() (Field, bool) {
	for _, f := range l {
		if f.Sealed {
			return f, true
		}
	}
	return Field{}, false
}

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
