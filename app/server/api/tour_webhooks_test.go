package api_test

import (
	"time"

	. "zaehlwerk/app/apptest"
)

func (t tour) webhooks() {
	receiver := t.World.Receiver("http://nodered.lan")
	hook := "/webhooks/" + t.call(201, "POST ich/webhooks", `{"url":"http://nodered.lan","zugang":{"token":"abc"}}`).
		Get("id")
	t.call(200, "POST ich"+hook+"/probe", "")
	receiver.Answer(Reset)
	t.call(200, "PATCH ich"+hook, `{"url":"http://nodered.lan/neu"}`)
	t.World.Sleep(time.Second)
	for _, path := range []string{
		"ich/webhooks", "ich" + hook, "ich" + hook + "/zustellungen", "ich" + hook + "/vorlage", "werkbank/webhooks",
	} {
		t.call(200, "GET "+path, "")
	}
	t.call(200, "POST ich"+hook+"/geheimnis", "")
	t.call(200, "PATCH werkbank"+hook, `{"aktiv":false}`)
	t.call(409, "POST ich"+hook+"/probe", "")
	t.call(204, "DELETE ich"+hook, "")
	t.call(200, "GET ich/push-schluessel", "")
	t.call(204, "DELETE werkbank/webhooks/"+t.Webhook(receiver.URL).ID, "")
}
