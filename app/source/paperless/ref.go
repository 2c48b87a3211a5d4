package paperless

import (
	"encoding/json"
	"slices"
	"strconv"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
)

// maxTags is the most tags in one list, which keeps a request's address short.
const maxTags = 50

// Ref is a tag or a field by its id or by its name. The zero Ref is none.
type Ref struct {
	ID   ID
	Name string
}

// UnmarshalJSON takes a number for an id and a text for a name.
func (r *Ref) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &r.Name) == nil {
		r.Name = input.Trim(r.Name)
		return nil
	}
	if json.Unmarshal(data, &r.ID) != nil || r.ID <= 0 {
		return fault.Field("", "paperless.want_ref")
	}
	return nil
}

// MarshalJSON is the reverse of UnmarshalJSON. The zero Ref is null.
func (r Ref) MarshalJSON() ([]byte, error) {
	if r.ID != 0 {
		return json.Marshal(r.ID)
	} else if r.Name != "" {
		return json.Marshal(r.Name)
	}
	return []byte("null"), nil
}

// JSONTypes describes the type in OpenAPI.
func (*Ref) JSONTypes() []string { return []string{"integer", "string"} }

// Refs is a list of tags.
type Refs []Ref

// UnmarshalJSON takes a list, or one tag for a list of one.
func (r *Refs) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]Ref)(r))
}

// JSONTypes describes the type in OpenAPI.
func (*Refs) JSONTypes() []string { return []string{"array", "integer", "string"} }

// vocabulary has the messages for one sort of item.
type vocabulary struct{ unknownID, unknownName, mayNotList string }

var (
	tagWords   = vocabulary{"paperless.tag_gone", "paperless.tag_unknown", "paperless.tags_forbidden"}
	fieldWords = vocabulary{"paperless.field_gone", "paperless.field_unknown", "paperless.fields_forbidden"}
)

// find looks a Ref up. Digits are an id only if no name is spelt so: years are
// common tags. A token that may not list gets its ids back unchecked.
func (l Listing) find(field string, ref Ref, words vocabulary) (Item, error) {
	if ref.Name != "" {
		named := l.where(func(item Item) bool { return item.Name == ref.Name })
		if len(named) == 0 {
			named = l.where(func(item Item) bool { return input.Fold(item.Name) == input.Fold(ref.Name) })
		}
		digits, err := strconv.ParseInt(ref.Name, 10, 64)
		switch {
		case len(named) == 1:
			return named[0], nil
		case len(named) > 1:
			return Item{}, fault.Field(field, "paperless.ambiguous", input.Excerpt(ref.Name), join(idsOf(named), ", "))
		case err == nil && digits > 0:
			ref.ID = ID(digits)
		case !l.Allowed:
			return Item{}, fault.Field(field, words.mayNotList, input.Excerpt(ref.Name))
		default:
			return Item{}, fault.Field(field, words.unknownName, input.Excerpt(ref.Name))
		}
	}
	if !l.Allowed {
		return Item{ID: ref.ID}, nil
	}
	if found := l.where(func(item Item) bool { return item.ID == ref.ID }); len(found) > 0 {
		return found[0], nil
	}
	return Item{}, fault.Field(field, words.unknownID, ref.ID.String())
}
