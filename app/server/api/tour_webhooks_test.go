package api_test

import (
	"net/http"
	"time"

	. "zaehlwerk/app/apptest"
)

func (t tour) webhooks() {
	receiver := t.World.Receiver("http://nodered.lan")
	// The fake clock moves only once all else waits, so a save is answered before the attempt that it sets off.
	inAMoment := func(answer http.HandlerFunc) {
		receiver.Answer(func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(time.Microsecond)
			answer(w, r)
		})
	}
	inAMoment(Status(http.StatusOK))
	hook := "/webhooks/" + t.call(201, "POST ich/webhooks", `{"url":"http://nodered.lan","zugang":{"token":"abc"}}`).
		Get("id")
	t.World.Sleep(time.Microsecond)
	t.call(200, "POST ich"+hook+"/probe", "")
	inAMoment(Reset)
	t.call(200, "PATCH ich"+hook, `{"url":"http://nodered.lan/neu"}`)
	t.World.Sleep(time.Second)
	receiver.Answer(Reset)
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
