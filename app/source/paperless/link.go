package paperless

import (
	"fmt"
	"net/url"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/counter"
)

func documentLink(base string, id ID) string { return base + "/documents/" + id.String() + "/" }

// listLinks lead to what is behind each number. The pages of Paperless take
// other queries than its API: they list every document for is_in_inbox, know
// neither "lt" nor "range", and drop a query whose NOT does not wrap a group.
func (f filter) listLinks(base string, today calendar.Day, lead int) map[counter.Name]string {
	link := func(query url.Values) string { return base + "/documents?" + query.Encode() }
	open := func(tags []ID, conditions ...string) string {
		query := f.open(tags)
		if f.doneField != 0 {
			conditions = append(conditions, fmt.Sprintf(`["NOT",["OR",[[%d,"exact","true"]]]]`, f.doneField))
		}
		if len(conditions) > 0 {
			query.Set(fieldQuery, allOf(conditions))
		}
		if f.dueField != 0 {
			query.Set("sort", "custom_field_"+f.dueField.String())
		}
		return link(query)
	}
	due := func(operator string, day calendar.Day) string {
		return fmt.Sprintf(`[%d,%q,%q]`, f.dueField, operator, day)
	}

	links := map[counter.Name]string{}
	if len(f.mailTags) > 0 {
		links[counter.NewMail] = link(f.tagged(f.mailTags))
	}
	if len(f.toDoTags) > 0 {
		links[counter.ToDo] = open(f.toDoTags)
	}
	if f.dueField != 0 && today != "" {
		links[counter.Upcoming] = open(f.deadlineTags, due("gte", today), due("lte", today.Add(lead)))
		links[counter.Overdue] = open(f.deadlineTags, due("lte", today.Add(-1)))
	}
	return links
}
