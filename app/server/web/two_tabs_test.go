package web_test

import (
	"fmt"
	"testing"

	. "zaehlwerk/app/apptest"
)

func TestAnOlderTabUndoesNoNewerSave(t *testing.T) {
	folder := t.TempDir()
	for _, form := range []struct {
		name, create, body, page string
		field, newer, older      string
		others                   []string
	}{
		{
			name: "source", create: "POST ich/quellen", body: fmt.Sprintf(`{"art":"ordner","pfad":%q}`, folder),
			page: "/profil/quellen/1", field: "name", newer: "Keller", older: "Boden",
		},
		{
			name: "webhook", create: "POST ich/webhooks", body: `{"url":"http://box.lan/a"}`,
			page:  webhooks + "/1/bearbeiten",
			field: "url", newer: "http://box.lan/neu", older: "http://box.lan/alt",
		},
		{
			name: "event webhook", create: "POST werkbank/ereignis-webhooks",
			body:  `{"url":"http://box.lan/a","ereignisse":["document.added"]}`,
			page:  "/werkbank/ereignis-webhooks/1/bearbeiten",
			field: "url", newer: "http://box.lan/neu", older: "http://box.lan/alt",
			others: []string{"ereignisse", "document.added"},
		},
		{
			name: "profile", create: "GET ich", page: "/profil",
			field: "zeitzone", newer: "Asia/Tokyo", older: "Asia/Seoul",
		},
	} {
		t.Run(form.name, func(t *testing.T) {
			Run(t, func(t *testing.T, w *World) {
				w.Receiver("http://box.lan")
				anna := w.Admin("anna")
				anna.Do(form.create, form.body)
				b := anna.Browser()
				const version = `name="fassung" value="(\w+)"`
				save := func(seen, value string) Response {
					return b.Post(form.page, append(form.others, "fassung", seen, form.field, value)...)
				}
				opened := firstIn(t, b.Get(form.page).Want(200), version)
				save(opened, form.newer).Want(200)

				refused := save(opened, form.older).Want(409, "changed elsewhere", `value="`+form.older+`"`)
				b.Get(form.page).Want(200, `value="`+form.newer+`"`).Lacks(form.older)
				save(firstIn(t, refused, version), form.older).Want(200)
				b.Get(form.page).Want(200, `value="`+form.older+`"`)
			}, EventsAtHome)
		})
	}
}
