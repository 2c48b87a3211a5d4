package paperless_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	. "zaehlwerk/app/source/paperless/paperlesstest"
)

func TestTheAddressAndTokenAsPeoplePasteThem(t *testing.T) {
	inHousehold(t, V3, func(_ *testing.T, h household) {
		path := h.add("")
		for _, subPath := range []string{"", "/paperless", "/a/b", "/documents"} {
			h.archive.Change(func(d *Data) { d.SubPath = subPath })
			for _, rest := range []string{
				"", "/", "//", "/dashboard", "/api", "/api/", "/api/documents/?page=2",
				"/documents/12/details#x", "/view/3", "/accounts/login/?next=/",
			} {
				h.client.Do("PATCH "+path, fmt.Sprintf(`{"url":" %s "}`, origin+subPath+rest)).Want(200).
					Has("url", origin+subPath, "zahlen.neuePost", "5")
			}
		}
		for _, form := range []string{
			"Token %s", " token  %s\n", "Bearer %s", `"%s"`, "Authorization: Token %s", "Token Token %s",
		} {
			h.client.Do("PATCH "+path, fmt.Sprintf(`{"token":%q}`, fmt.Sprintf(form, Token("anna")))).Want(200)
		}
	})
}

func TestARefusalNamesItsCause(t *testing.T) {
	forBothVersions(t, func(_ *testing.T, h household) {
		h.archive.Change(func(d *Data) { d.Tags = append(d.Tags, Tag{ID: 8, Name: "Erledigt", Owner: Anna}) })
		for _, c := range []struct{ account, fields, want string }{
			{"nobody", "", "token: Paperless does not accept the token"},
			{"inactive", "", "account must be active"},
			{"noperm", "", "view_document"},
			{"doconly", `,"aufgabenTags":["Zu erledigen"]`, "view_tag"},
			{"doconly", `,"fristFeld":"Fällig"`, "view_customfield"},
			{"doconly", `,"fristFeld":3`, "has the wrong type"},
			{"doconly", `,"nurEigene":true`, "view_uisettings"},
			{"anna", `,"erledigtTags":["erledigt"]`,
				"erledigtTags: The name “erledigt” occurs more than once in Paperless, with the ids 3, 8"},
			{"anna", `,"postTags":["Inbox Ben"]`, "postTags: This account sees no tag named"},
			{"anna", `,"aufgabenTags":[6]`, "aufgabenTags: The tag with id 6 was deleted"},
			{"anna", `,"aufgabenTags":["2,"]`, "no tag named"},
			{"anna", `,"aufgabenTags":[0]`, "aufgabenTags: This must be a name"},
			{"anna", `,"fristTags":[[2]]`, "fristTags: This must be a name"},
			{"anna", `,"fristTags":[` + strings.Repeat("2,", 50) + `2]`, "50 tags"},
			{"anna", `,"aufgabenTags":[2],"erledigtTags":[2]`, "both"},
			{"anna", `,"fristFeld":1.5`, "fristFeld: This must be a name"},
			{"anna", `,"fristFeld":99`, "fristFeld: Paperless has no field with id 99"},
			{"anna", `,"fristFeld":"Frist"`, "no field named"},
			{"anna", `,"fristFeld":"Notiz"`, "not a date field"},
			{"anna", `,"erledigtFeld":"Status"`, "not a checkbox"},
		} {
			h.create(c.account, c.fields).Want(422, c.want)
		}
		h.createAt(origin+"/paperless", Token("anna"), "").Want(422, "url: ", "wrong path")
		h.createAt(origin, "", "").Want(422, "token: This is required") // auto-login would count for someone else
		h.archive.Change(func(d *Data) { d.RemoteUserAPI = true })
		h.create("nobody", "").Want(422, "does not accept the token")
		h.client.Do("GET ich/quellen", "").Has("#", "0")
	})
}

func TestDigitsAreANameFirst(t *testing.T) {
	inHousehold(t, V3, func(_ *testing.T, h household) {
		h.archive.Change(func(d *Data) { d.Tags = append(d.Tags, Tag{ID: 8, Name: "2"}) })
		h.create("anna", `,"postTags":["2"],"aufgabenTags":[2]`).Want(201).Has("postTags", "[8]", "aufgabenTags", "[2]")
	})
}

func TestAVersionTooOldForDeadlinesStillCountsTags(t *testing.T) {
	inHousehold(t, "2.12.1", func(_ *testing.T, h household) {
		h.create("anna", usual).Want(422, "(2.12.1) is too old")
		h.create("anna", `,"aufgabenTags":[2],"erledigtFeld":2`).Want(422, "too old")
		h.create("anna", `,"aufgabenTags":[2],"erledigtTags":[3]`).Want(201).Has("zahlen", numbers(5, 11, 0, 0))
		h.proxy(withoutVersion)
		h.create("anna", usual).Want(422, "too old")
		h.archive.Change(func(d *Data) { d.Version = "2.13.0" })
		h.create("anna", usual).Want(201).Has("zahlen", numbers(5, 11, 5, 4))
	})
}

func answer(status int, body string) middleman {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.WriteHeader(status)
		_, _ = fmt.Fprint(w, body)
	}
}

// only has a proxy handle one resource, and pass the others on.
func only(resource string, proxy middleman) middleman {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.URL.Path == "/api/"+resource+"/" {
			proxy(w, r, next)
		} else {
			next.ServeHTTP(w, r)
		}
	}
}

func rewrite(change func(*http.Request)) middleman {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		change(r)
		next.ServeHTTP(w, r)
	}
}

func redirect(to func(*http.Request) string) middleman {
	return func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		http.Redirect(w, r, to(r), http.StatusFound)
	}
}

func TestAFailureNamesItsCauseAndIsNeverZero(t *testing.T) {
	forBothVersions(t, func(_ *testing.T, h household) {
		path := h.add(usual)
		for _, c := range []struct {
			proxy middleman
			want  string
		}{
			{rewrite(func(r *http.Request) { r.Header.Set("Accept", "application/json; version=99") }),
				"API version (HTTP 406)"},
			{rewrite(func(r *http.Request) { r.Header.Set("Authorization", "Token replaced") }),
				"does not accept the token"},
			{rewrite(func(r *http.Request) { r.URL.Path = "/moved" + r.URL.Path }), "redirects to its login page"},
			{rewrite(func(r *http.Request) { r.URL.RawQuery = "" }), "filters do not reach Paperless"},
			{redirect(func(r *http.Request) string { return "https://auth.lan/login?rd=" + r.URL.Path }),
				"auth.lan/login, most likely by a login proxy"},
			{redirect(func(r *http.Request) string { return "https://docs.lan" + r.RequestURI }),
				"redirects to https://docs.lan. "},
			{answer(401, "Unauthorized"), "a login proxy in front of it"},
			{answer(403, "<h1>Forbidden</h1>"), "a login proxy in front of it"},
			{answer(400, "<h1>Bad Request (400)</h1>"), "PAPERLESS_ALLOWED_HOSTS"},
			{answer(502, ""), "HTTP 502"},
			{answer(200, "<form>"), "does not come from the Paperless API"},
			{answer(200, `{"results":[]}`), "does not come from the Paperless API"},
			{answer(200, `{"count":-1,"results":[]}`), "does not come from the Paperless API"},
			{only("tags", answer(200, `{"count":1,"next":"more","results":[{"id":1}]}`)), "does not end"},
		} {
			h.proxy(c.proxy)
			h.archive.Change(func(d *Data) { d.Edit(1) }) // so that the next read lists everything
			h.create("anna", usual).Want(422, c.want)
			h.later(path).Want(200, c.want).Has("zahlen", numbers(5, 11, 5, 4))
		}
	})
}
