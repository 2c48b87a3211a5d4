package paperlesstest

import (
	"net/http/httptest"
	"strings"
	"testing"
)

func tagEdit(documents, add, remove string) string {
	return `{"documents":[` + documents + `],"method":"modify_tags",` +
		`"parameters":{"add_tags":[` + add + `],"remove_tags":[` + remove + `]}}`
}

// The steps build on each other. What they want is what the real servers answer.
func TestItMisleadsWherePaperlessDoes(t *testing.T) {
	const list, edit = "GET /api/documents/?", "POST /api/documents/bulk_edit/"
	steps := []struct {
		what, account, request, body string
		status                       int
		want                         string
	}{
		{"an unknown filter lists all", "anna", list + "tag=2", "", 200, `"count":22`},
		{"so does a flag as 1", "anna", list + "is_in_inbox=1", "", 200, `"count":22`},
		{"a deleted tag counts 0", "anna", list + "tags__id__in=6", "", 200, `"count":0`},
		{"an empty date comes first", "anna", list + "tags__id__in=2&ordering=custom_field_1&fields=id", "",
			200, `"results":[{"id":12},{"id":4},`},
		{"a second key fails", "anna", list + "ordering=custom_field_1,id", "", 500, "Server Error"},
		{"a hidden sender is left out", "anna", "GET /api/correspondents/?id__in=1,2,3", "", 200, `"count":2`},
		{"his own seems changeable", "ben", list + "id__in=17&fields=user_can_change", "",
			200, `"user_can_change":true`},
		{"but is not", "ben", edit, tagEdit("17", "", "1"), 403, "Insufficient permissions"},
		{"one view-only stops all", "anna", edit, tagEdit("1,22", "", "1"), 403, "Insufficient permissions"},
		{"the other is as before", "anna", list + "id__in=1&fields=tags", "", 200, `[{"tags":[1]}]`},
		{"a parent tag leaves", "anna", edit, tagEdit("16", "", "2"), 200, `{"result":"OK"}`},
		{"with its child, at no time", "anna", list + "id__in=16&fields=tags,modified", "",
			200, `[{"modified":"2026-02-14T09:00:00Z","tags":[]}]`},
		{"a patch deletes the date", "anna", "PATCH /api/documents/9/?fields=custom_fields",
			`{"custom_fields":[{"field":2,"value":true}]}`, 200, `{"custom_fields":[{"field":2,"value":true}]}`},
		{"or does nothing", "anna", "PATCH /api/documents/15/?fields=tags", `{"remove_inbox_tags":true}`,
			200, `{"tags":[4]}`},
	}
	for _, version := range []string{V2, V3} {
		server := NewServer(version)
		for _, step := range steps {
			method, target, _ := strings.Cut(step.request, " ")
			request, reply := httptest.NewRequest(method, target, strings.NewReader(step.body)), httptest.NewRecorder()
			request.Header.Set("Authorization", "Token "+Token(step.account))
			server.ServeHTTP(reply, request)
			if reply.Code != step.status || !strings.Contains(reply.Body.String(), step.want) {
				t.Errorf("%s, %s: got %d %s, want %d with %s",
					version, step.what, reply.Code, reply.Body, step.status, step.want)
			}
		}
	}
}
