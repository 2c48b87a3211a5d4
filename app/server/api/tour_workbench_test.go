package api_test

func (t tour) workbench() {
	t.call(200, "PUT werkbank/ziele", `["http://homey.lan"]`)
	for _, path := range []string{
		"werkbank/ziele", "werkbank/protokoll", "werkbank/wartung", "/metrics", "/api/gesundheit", "/api/openapi.json",
	} {
		t.call(200, "GET "+path, "")
	}
	t.call(200, "PUT werkbank/wartung", `{"aktiv":true}`)
	t.call(503, "GET /api/gesundheit", "")
	t.call(503, "GET ich", "")
}
