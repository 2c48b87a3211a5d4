package field

import (
	"encoding/json"
	"net/url"
	"reflect"
	"slices"
	"strconv"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
)

// Values are fields as they were sent or typed, before their kind is known.
// A draft holds them with the tag `json:"-"`, and [Decode] fills them.
type Values struct {
	members []member
	form    url.Values
	// beside are the draft's own fields, for the refusal of an unknown one.
	beside List
}

type member struct {
	name string
	data json.RawMessage
}

// With adds a field as if it had been sent in JSON. It counts for more than a form's.
func (v Values) With(name string, value any) Values {
	data, err := json.Marshal(value)
	if err != nil {
		panic("field " + name + " is no plain data: " + err.Error())
	}
	v.members = append(slices.Clone(v.members), member{name, data})
	return v
}

// Fill lays the given values over a kind's settings. all has the fields of
// every kind, to tell another kind's field from an unknown one.
func (v Values) Fill(settings any, kind string, all List) error {
	own := Of(settings)
	for _, m := range slices.Concat(v.formMembers(own), v.members) {
		f, isOwn := own.Named(m.name)
		isEmpty := string(m.data) == "null" || string(m.data) == `""`
		switch {
		case isOwn:
			if err := f.set(settings, m.data); err != nil {
				return err
			}
		case !all.Has(m.name):
			return unknownField(input.Excerpt(m.name), slices.Concat(v.beside, own))
		case !isEmpty:
			return fault.Field(m.name, "input.not_for_kind", kind)
		}
	}
	return nil
}

// Gives reports whether the values have anything for the field, be it only null.
func (v Values) Gives(f Field) bool {
	return slices.ContainsFunc(slices.Concat(v.formMembers(List{f}), v.members), func(m member) bool {
		return List{f}.Has(m.name)
	})
}

func (f Field) set(settings any, data json.RawMessage) error {
	value := f.in(settings)
	if f.Null && string(data) == "null" {
		value.SetZero()
		return nil
	}
	if err := decodeValue(f.Name, data, value); err != nil {
		return err
	}
	if f.max > 0 && (value.Int() < 0 || value.Int() > f.max) {
		return fault.Field(f.Name, "input.range", strconv.FormatInt(f.max, 10))
	}
	if value.IsZero() && Choices(f.Type) != nil {
		f.setTag(settings, f.initial)
	}
	return nil
}

// Defaults gives blank settings their defaults, and returns them.
func Defaults[Settings any](settings Settings) Settings {
	for _, f := range Of(settings) {
		f.setTag(settings, f.initial)
	}
	return settings
}

// Preselect lays what a new form suggests over the settings, and returns them.
func Preselect[Settings any](settings Settings) Settings {
	for _, f := range Of(settings) {
		f.setTag(settings, f.preset)
	}
	return settings
}

// setTag reads a tag as a form's text. A struct's parts stand in their order.
func (f Field) setTag(settings any, tag string) {
	if tag == "" {
		return
	}
	form := url.Values{f.Name: {tag}}
	if hasParts(f.Type) {
		for i, part := range input.List(tag) {
			form.Set(f.Name+"."+OfType(f.Type)[i].Name, part)
		}
	}
	if err := decodeValue(f.Name, f.fromForm(f.Name, form), f.in(settings)); err != nil {
		panic("a tag does not fit its field: " + err.Error())
	}
}

// Changed names the fields in which two settings of one kind differ.
func Changed(before, after any) (names []string) {
	for _, f := range Of(before) {
		if string(encode(f.in(before))) != string(encode(f.in(after))) {
			names = append(names, f.Name)
		}
	}
	return names
}

// Copy returns settings that can be filled without changing the given ones.
func Copy[Settings any](settings Settings) Settings {
	original := reflect.ValueOf(settings).Elem()
	copied := reflect.New(original.Type())
	copied.Elem().Set(original) // lists may be shared, since filling replaces them
	return copied.Interface().(Settings)
}
