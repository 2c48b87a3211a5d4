package api_test

import (
	"time"

	. "zaehlwerk/app/apptest"
)

func (t tour) events() {
	alert := t.call(201, "POST ich/alarme", `{"name":"Frist","zaehler":"ueberfaellig","schwelle":1,"teilen":false}`).
		Get("id")
	t.call(200, "GET ich/alarme", "")
	t.call(204, "DELETE ich/alarme/"+alert, "")
	t.call(200, "GET ich/tagesmail", "")
	t.call(200, "PUT ich/tagesmail", `{"zeit":"7:30"}`)

	const all = "werkbank/ereignis-webhooks"
	t.World.Receiver("http://n8n.lan").Answer(Status(500))
	hook := all + "/" + t.call(201, "POST "+all, `{"url":"http://n8n.lan","ereignisse":["vote.created"]}`).Get("id")
	t.call(202, "POST ereignisse", `{"type":"vote.created","data":{"poll":{"id":"p"}}}`)
	t.World.Sleep(time.Second)
	delivery := "/zustellungen/" + t.call(200, "GET "+hook+"/zustellungen", "").Get("0.id")
	t.call(200, "PATCH "+hook, `{"aktiv":false}`)
	t.call(200, "PATCH "+hook, `{"aktiv":true}`)
	for _, request := range []string{
		"GET " + all, "GET " + hook, "GET " + hook + delivery, "GET " + hook + "/geheimnis",
		"POST " + hook + "/geheimnis", "POST " + hook + "/probe", "POST " + hook + "/zustellungen/erneut",
	} {
		t.call(200, request, "")
	}
	t.call(201, "POST "+hook+delivery+"/erneut", "")
	t.call(201, "POST werkbank"+delivery+"/erneut", "")
	t.call(204, "DELETE "+hook, "")
}
