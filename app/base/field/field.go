// Package field lets a kind of source or receiver own its fields. The kind
// declares one struct, and decoding, storage, the API's reply, OpenAPI and the
// plain forms follow from its types and tags:
//
//	type Settings struct {
//		Path    string        `json:"pfad" jsonschema:"the folder's full path"`
//		Counter counter.Name  `json:"zaehler" default:"neuePost"`
//		Endings []string      `json:"endungen" preset:"pdf jpg" field:"folded"`
//		Lead    int           `json:"vorlauf" default:"7" max:"365"`
//		Sleep   calendar.Span `json:"schlaeft" preset:"23:00 06:30" field:"null"`
//		Token   string        `json:"token" field:"sealed"`
//	}
//
// "default" holds in the API and for what was stored before the field existed.
// "preset" is what a new form shows instead. "max" limits a number, from 0 on.
// The marks in "field" are:
//
//	null    the zero value is null in a reply
//	folded  a form folds the field away
//	sealed  the kind's credential, or a part of it: stored apart, and never shown
//
// Embedded structs lend their fields. Wherever a function takes settings, it
// wants a pointer to such a struct.
package field

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"zaehlwerk/app/base/memory"
)

// Field describes one field of a struct.
type Field struct {
	// Name is the same in JSON, forms and faults.
	Name string
	// About is its description in OpenAPI.
	About                string
	Type                 reflect.Type
	Null, Folded, Sealed bool

	initial, preset string
	max             int64
	index           []int
}

// List is the fields of one kind, or of several.
type List []Field

// Chooser is a text type with a fixed set of values.
type Chooser interface{ Choices() []string }

// Choices returns the values of a [Chooser], and nil for any other type.
func Choices(t reflect.Type) []string {
	if chooser, ok := reflect.TypeAssert[Chooser](reflect.New(t)); ok {
		return chooser.Choices()
	}
	return nil
}

// Of lists the fields of the given settings. Of several with one name, the first stands for all.
func Of(settings ...any) List {
	var all List
	for _, one := range settings {
		for _, f := range OfType(reflect.TypeOf(one).Elem()) {
			if !all.Has(f.Name) {
				all = append(all, f)
			}
		}
	}
	return all
}

var lists memory.Map[reflect.Type, List]

// OfType lists the fields of a struct type. The list is shared, and must not be changed.
func OfType(t reflect.Type) List {
	if cached, ok := lists.Load(t); ok {
		return cached
	}
	var list List
	for _, member := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(member.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue
		}
		marks := strings.Split(member.Tag.Get("field"), ",")
		limit, _ := strconv.ParseInt(member.Tag.Get("max"), 10, 64) // without the tag there is none
		list = append(list, Field{
			Name: name, About: member.Tag.Get("jsonschema"), Type: member.Type, index: member.Index,
			initial: member.Tag.Get("default"), preset: member.Tag.Get("preset"), max: limit,
			Null:   slices.Contains(marks, "null"),
			Folded: slices.Contains(marks, "folded"),
			Sealed: slices.Contains(marks, "sealed"),
		})
	}
	lists.Store(t, list)
	return list
}

// Named finds a field, whatever the letter case of name.
func (l List) Named(name string) (Field, bool) {
	i := slices.IndexFunc(l, func(f Field) bool { return strings.EqualFold(f.Name, name) })
	if i < 0 {
		return Field{}, false
	}
	return l[i], true
}

// Has reports whether the list has a field of that name.
func (l List) Has(name string) bool {
	_, found := l.Named(name)
	return found
}

// Where returns the fields for which keep holds.
func (l List) Where(keep func(Field) bool) List {
	return slices.DeleteFunc(slices.Clone(l), func(f Field) bool { return !keep(f) })
}

// Names returns the fields' names.
func (l List) Names() []string {
	names := make([]string, len(l))
	for i, f := range l {
		names[i] = f.Name
	}
	return names
}

func (f Field) in(settings any) reflect.Value {
	return reflect.ValueOf(settings).Elem().FieldByIndex(f.index)
}
