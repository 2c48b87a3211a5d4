package paperless

import (
	"slices"
	"strconv"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
)

// maxTags is the most tags in one list, which keeps a request's address short.
const maxTags = 50

// Choice is the tags and fields as they were picked or sent. Once it is saved,
// it holds ids alone, so renaming is harmless.
type Choice struct {
	MailTags     Refs `json:"postTags" jsonschema:"paperless: the tags of new mail; by default the inbox tags"`
	ToDoTags     Refs `json:"aufgabenTags" jsonschema:"paperless: documents with any of these tags are to-dos"`
	DueField     Ref  `json:"fristFeld" field:"null" jsonschema:"paperless: the date field that holds deadlines"`
	DeadlineTags Refs `json:"fristTags" jsonschema:"paperless: if given, a deadline needs one of these tags"`
	DoneTags     Refs `json:"erledigtTags" jsonschema:"paperless: with any of these tags, a document is done"`
	DoneField    Ref  `json:"erledigtFeld" field:"null" jsonschema:"paperless: so is one with this checkbox set"`
}

// tagList is one of a choice's lists of tags, with the name of its field.
type tagList struct {
	field string
	refs  *Refs
}

func (c *Choice) tagLists() []tagList {
	return []tagList{
		{"postTags", &c.MailTags}, {"aufgabenTags", &c.ToDoTags},
		{"fristTags", &c.DeadlineTags}, {"erledigtTags", &c.DoneTags},
	}
}

func (c *Choice) tags() Refs {
	return slices.Concat(c.MailTags, c.ToDoTags, c.DeadlineTags, c.DoneTags)
}

func (c *Choice) namesTags() bool {
	return slices.ContainsFunc(c.tags(), func(tag Ref) bool { return tag.Name != "" })
}

// lookUp checks the choice against the listings, and turns its names into ids.
func (c *Choice) lookUp(tags, fields Listing) (err error) {
	for _, list := range c.tagLists() {
		*list.refs, err = tags.lookUpTags(list.field, *list.refs)
		if err != nil {
			return err
		}
	}
	c.DueField, err = fields.lookUpField("fristFeld", c.DueField, Date)
	if err != nil {
		return err
	}
	c.DoneField, err = fields.lookUpField("erledigtFeld", c.DoneField, Checkbox)
	if err != nil {
		return err
	}
	if len(among(slices.Concat(c.ToDoTags, c.DeadlineTags).ids(), c.DoneTags.ids())) > 0 {
		return fault.Field("erledigtTags", "paperless.open_and_done")
	}
	return nil
}

// lookUpTags keeps the order, since ticking off adds the first of the done tags.
func (l Listing) lookUpTags(field string, refs Refs) (found Refs, _ error) {
	if len(refs) > maxTags {
		return nil, fault.Field(field, "paperless.too_many_tags", strconv.Itoa(maxTags))
	}
	for _, ref := range refs {
		id, err := l.resolve(field, ref, tagWords)
		if err != nil {
			return nil, err
		}
		if id != 0 && !slices.Contains(found, Ref{ID: id}) {
			found = append(found, Ref{ID: id})
		}
	}
	return found, nil
}

var wrongType = map[string]string{Date: "paperless.not_date", Checkbox: "paperless.not_checkbox"}

func (l Listing) lookUpField(field string, ref Ref, dataType string) (Ref, error) {
	id, err := l.resolve(field, ref, fieldWords)
	if err != nil || id == 0 || !l.Allowed {
		return Ref{ID: id}, err
	}
	switch found, exists := l.Find(id); {
	case !exists:
		return Ref{}, fault.Field(field, "paperless.field_gone", id.String())
	case found.Type != dataType:
		return Ref{}, fault.Field(field, wrongType[dataType], input.Excerpt(found.Name))
	}
	return Ref{ID: id}, nil
}
