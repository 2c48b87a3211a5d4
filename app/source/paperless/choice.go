package paperless

import (
	"slices"
	"strconv"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
)

// Choice is a [Filter] as it was picked or sent. A nil field was left out.
type Choice struct {
	MailTags     *Refs `json:"postTags,omitempty" jsonschema:"paperless: names or ids of the tags of new mail; by default the inbox tags"`
	ToDoTags     *Refs `json:"aufgabenTags,omitempty" jsonschema:"paperless: documents with any of these tags are to-dos"`
	DueField     *Ref  `json:"fristFeld,omitempty" jsonschema:"paperless: name or id of the date field that holds deadlines"`
	DeadlineTags *Refs `json:"fristTags,omitempty" jsonschema:"paperless: if given, only documents with any of these tags have a deadline"`
	DoneTags     *Refs `json:"erledigtTags,omitempty" jsonschema:"paperless: documents with any of these tags are neither to-do nor deadline"`
	DoneField    *Ref  `json:"erledigtFeld,omitempty" jsonschema:"paperless: nor are those with this checkbox set"`
	OnlyOwn      *bool `json:"nurEigene,omitempty" jsonschema:"paperless: count only documents that the token's user owns"`
}

// Over looks the choice up in the catalog and lays it over a filter.
func (c Choice) Over(f Filter, catalog Catalog) (_ Filter, err error) {
	lists := f.tagLists()
	for i, refs := range []*Refs{c.MailTags, c.ToDoTags, c.DeadlineTags, c.DoneTags} {
		if refs == nil {
			continue
		}
		if *lists[i].ids, err = catalog.tagIDs(lists[i].field, *refs); err != nil {
			return Filter{}, err
		}
	}
	if f.DueField, err = catalog.fieldID("fristFeld", input.Or(c.DueField, Ref{ID: f.DueField}), Date, "paperless.not_date"); err != nil {
		return Filter{}, err
	}
	if f.DoneField, err = catalog.fieldID("erledigtFeld", input.Or(c.DoneField, Ref{ID: f.DoneField}), Checkbox, "paperless.not_checkbox"); err != nil {
		return Filter{}, err
	}
	if slices.ContainsFunc(slices.Concat(f.ToDoTags, f.DeadlineTags), func(id ID) bool { return slices.Contains(f.DoneTags, id) }) {
		return Filter{}, fault.Field("erledigtTags", "paperless.open_and_done")
	}
	f.OnlyOwn = input.Or(c.OnlyOwn, f.OnlyOwn)
	return f, nil
}

func (c Catalog) tagIDs(field string, refs Refs) (ids []ID, _ error) {
	if len(refs) > maxTags {
		return nil, fault.Field(field, "paperless.too_many_tags", strconv.Itoa(maxTags))
	}
	for _, ref := range refs {
		if ref == (Ref{}) {
			continue
		}
		tag, err := c.Tags.find(field, ref, tagWords)
		if err != nil {
			return nil, err
		}
		ids = append(ids, tag.ID)
	}
	return distinct(ids), nil
}

func (c Catalog) fieldID(field string, ref Ref, dataType, wrongType string) (ID, error) {
	if ref == (Ref{}) {
		return 0, nil
	}
	found, err := c.Fields.find(field, ref, fieldWords)
	if err == nil && c.Fields.Allowed && found.Type != dataType {
		err = fault.Field(field, wrongType, input.Excerpt(found.Name))
	}
	return found.ID, err
}
