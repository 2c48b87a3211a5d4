package paperless

import (
	"slices"
	"strconv"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
)

// Choice is a [Filter] as it was picked or sent. Once it is saved, it holds ids alone.
type Choice struct {
	MailTags     Refs `json:"postTags" jsonschema:"paperless: names or ids of the tags of new mail; by default the inbox tags"`
	ToDoTags     Refs `json:"aufgabenTags" jsonschema:"paperless: documents with any of these tags are to-dos"`
	DueField     Ref  `json:"fristFeld" field:"null" jsonschema:"paperless: name or id of the date field that holds deadlines"`
	DeadlineTags Refs `json:"fristTags" jsonschema:"paperless: if given, only documents with any of these tags have a deadline"`
	DoneTags     Refs `json:"erledigtTags" jsonschema:"paperless: documents with any of these tags are neither to-do nor deadline"`
	DoneField    Ref  `json:"erledigtFeld" field:"null" jsonschema:"paperless: nor are those with this checkbox set"`
	OnlyOwn      bool `json:"nurEigene" jsonschema:"paperless: count only documents that the token's user owns"`
}

// Filter returns the ids of a choice that was looked up.
func (c Choice) Filter() Filter {
	ids := func(refs Refs) (ids []ID) {
		for _, ref := range refs {
			ids = append(ids, ref.ID)
		}
		return ids
	}
	return Filter{
		MailTags: ids(c.MailTags), ToDoTags: ids(c.ToDoTags), DeadlineTags: ids(c.DeadlineTags),
		DoneTags: ids(c.DoneTags), DueField: c.DueField.ID, DoneField: c.DoneField.ID, OnlyOwn: c.OnlyOwn,
	}
}

// lookUp checks the choice against the catalog, and turns its names into ids.
func (c *Choice) lookUp(catalog Catalog) error {
	names := new(Filter).tagLists()
	for i, refs := range []*Refs{&c.MailTags, &c.ToDoTags, &c.DeadlineTags, &c.DoneTags} {
		ids, err := catalog.tagIDs(names[i].field, *refs)
		if err != nil {
			return err
		}
		*refs = nil
		for _, id := range ids {
			*refs = append(*refs, Ref{ID: id})
		}
	}
	due, err := catalog.fieldID("fristFeld", c.DueField, Date, "paperless.not_date")
	if err != nil {
		return err
	}
	done, err := catalog.fieldID("erledigtFeld", c.DoneField, Checkbox, "paperless.not_checkbox")
	if err != nil {
		return err
	}
	c.DueField, c.DoneField = Ref{ID: due}, Ref{ID: done}
	isDone := func(tag Ref) bool { return slices.Contains(c.DoneTags, tag) }
	if slices.ContainsFunc(slices.Concat(c.ToDoTags, c.DeadlineTags), isDone) {
		return fault.Field("erledigtTags", "paperless.open_and_done")
	}
	return nil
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
