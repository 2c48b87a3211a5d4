package field

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"zaehlwerk/app/base/input"
)

// Asked is the hidden input that names each field that a form has shown, since
// a browser sends nothing for boxes that are not ticked.
const Asked = "gefragt"

// FromForm takes a form's values. What is no field of the kind is ignored. So
// is an empty sealed field, since a form never shows the stored one. The parts
// of a struct are named like "schlaeft.von".
func FromForm(form url.Values) Values { return Values{form: form} }

func (v Values) formMembers(fields List) (members []member) {
	for _, f := range fields {
		sent, typed := slices.Contains(v.form[Asked], f.Name), false
		for name, texts := range v.form {
			if name == f.Name || strings.HasPrefix(name, f.Name+".") {
				sent = true
				typed = typed || input.Trim(strings.Join(texts, "")) != ""
			}
		}
		if typed || sent && !f.Sealed {
			members = append(members, member{f.Name, f.fromForm(f.Name, v.form)})
		}
	}
	return members
}

// fromForm spells a form's texts as JSON, so that one decoder serves both.
func (f Field) fromForm(name string, form url.Values) json.RawMessage {
	text := form.Get(name)
	var value any = text
	switch zero := reflect.Zero(f.Type); {
	case hasParts(f.Type):
		parts := map[string]json.RawMessage{}
		for _, part := range OfType(f.Type) {
			parts[part.Name] = part.fromForm(name+"."+part.Name, form)
		}
		value = parts
	case zero.Kind() == reflect.Slice:
		value = input.List(strings.Join(form[name], " "))
	case zero.Kind() == reflect.Bool:
		value = text != ""
	case zero.CanInt():
		value = cmp.Or(input.Trim(text), f.initial, "0")
	}
	return encode(reflect.ValueOf(value))
}

// ToForm returns what a form shows of the settings.
func ToForm(settings any) url.Values {
	form := url.Values{}
	for _, f := range Of(settings) {
		if !f.Sealed {
			addToForm(form, f.Name, f.in(settings))
		}
	}
	return form
}

func addToForm(form url.Values, name string, value reflect.Value) {
	switch {
	case hasParts(value.Type()):
		for _, part := range OfType(value.Type()) {
			addToForm(form, name+"."+part.Name, value.FieldByIndex(part.index))
		}
	case value.Kind() == reflect.Slice:
		for _, item := range value.Seq2() {
			addToForm(form, name, item)
		}
	case value.Kind() != reflect.Bool:
		form.Add(name, fmt.Sprint(value))
	case value.Bool():
		form.Add(name, "1")
	}
}

func hasParts(t reflect.Type) bool { return t.Kind() == reflect.Struct && !decodesItself(t) }
