package paperless

import (
	"encoding/json"
	"slices"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
)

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
	id, _ := input.Whole(string(data)) // anything else is 0
	if id <= 0 {
		return fault.Field("", "paperless.want_ref")
	}
	r.ID = ID(id)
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

// String is the id as a form holds it, and empty for none.
func (r Ref) String() string {
	if r.ID == 0 {
		return ""
	}
	return r.ID.String()
}

// JSONTypes describes the type in OpenAPI.
func (*Ref) JSONTypes() []string { return []string{"integer", "string"} }

// Refs is a list of tags.
type Refs []Ref

// UnmarshalJSON takes a list, or one tag for a list of one.
func (r *Refs) UnmarshalJSON(data []byte) error {
	isList := data[0] == '['
	if !isList {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	var given []*Ref
	if err := json.Unmarshal(data, &given); err != nil {
		return err
	}
	*r = nil
	for _, ref := range given {
		if ref != nil && *ref != (Ref{}) {
			*r = append(*r, *ref)
		}
	}
	// A script's unset variable gives null or "". Taken for no tag, it would count nothing without a word.
	if isList && (slices.Contains(given, nil) || len(given) > 0 && len(*r) == 0) {
		return fault.Field("", "paperless.want_ref")
	}
	return nil
}

// JSONTypes describes the type in OpenAPI.
func (*Refs) JSONTypes() []string { return []string{"array", "integer", "string"} }

func (r Refs) ids() []ID {
	ids := make([]ID, len(r))
	for i, ref := range r {
		ids[i] = ref.ID
	}
	return ids
}

func refsTo(ids []ID) (refs Refs) {
	for _, id := range ids {
		refs = append(refs, Ref{ID: id})
	}
	return refs
}

// vocabulary has the messages for tags, or for fields.
type vocabulary struct{ unknownName, mayNotList string }

var (
	tagWords   = vocabulary{"paperless.tag_unknown", "paperless.tags_forbidden"}
	fieldWords = vocabulary{"paperless.field_unknown", "paperless.fields_forbidden"}
)

// resolve looks a name up, and passes an id on unchecked. Digits are an id
// only if no name is spelt so: years are common tags.
func (l Listing) resolve(field string, ref Ref, words vocabulary) (ID, error) {
	if ref.Name == "" {
		return ref.ID, nil
	}
	named := l.where(func(n Named) bool { return n.Name == ref.Name })
	if len(named) == 0 {
		folded := input.Fold(ref.Name)
		named = l.where(func(n Named) bool { return input.Fold(n.Name) == folded })
	}
	digits, isNumber := input.Whole(ref.Name)
	switch {
	case len(named) == 1:
		return named[0].ID, nil
	case len(named) > 1:
		return 0, fault.Field(field, "paperless.ambiguous", input.Excerpt(ref.Name), join(idsOf(named), ", "))
	case isNumber && digits > 0:
		return ID(digits), nil
	case !l.Allowed:
		return 0, fault.Field(field, words.mayNotList, input.Excerpt(ref.Name))
	}
	return 0, fault.Field(field, words.unknownName, input.Excerpt(ref.Name))
}
