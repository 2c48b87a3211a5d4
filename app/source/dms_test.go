package source_test

import (
	"fmt"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/counter"
)

func dmsAt(address, token string) string {
	return fmt.Sprintf(`"art":"dms","url":%q,"token":%q`, address, token)
}

func TestOneZaehlwerkReadsAnother(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		office := New(t, w.Net, "http://office.lan/zw")
		office.Flags.URL = office.Base
		office.Start()
		there, here := office.User("anna"), w.Admin("anna")
		there.Do("PUT ich/zahlen/x", `{"neuePost":1,"zuErledigen":2,"anstehend":3,"ueberfaellig":4}`).Want(200)
		key := there.WithLevel("zaehler").Key

		here.Do("POST ich/quellen", "{"+dmsAt(office.Base, "dms_wrong")+"}").
			Want(422, "token: ", "does not accept the token")
		s := add(here, dmsAt(office.Base, "Bearer "+key))
		Equal(t, "numbers", here.Counters().Numbers, counter.Numbers{NewMail: 1, ToDo: 2, Upcoming: 3, Overdue: 4})

		// The office's webhook is the poke, once its own wait has passed.
		office.Admin("root").Do("PUT werkbank/ziele", fmt.Sprintf("[%q]", w.Base)).Want(200)
		there.Webhook(w.Base + s.pokePath)
		w.Sleep(time.Minute)
		there.Push(5)
		w.Sleep(6 * time.Second)
		Equal(t, "neuePost", here.Counters().NewMail, 6)
	}, rarelyPolled)
}

func TestThisInstanceIsRefusedUnderAnyName(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna := w.Admin("anna")
		for _, address := range []string{w.Base, "http://192.168.0.10:8420"} {
			anna.Do("POST ich/quellen", "{"+dmsAt(address, anna.Key)+"}").Want(422, "this very Zählwerk")
		}
	})
}

func TestADMSAddressAsPeoplePasteIt(t *testing.T) {
	inHousehold(t, "dms", func(t *testing.T, h household) {
		s := add(h.anna, h.fields)
		for pasted, subPath := range map[string]string{
			"/": "", "/api": "", "/api/v1/": "", "/api/v1/ich/zaehler": "", "/profil/quellen#neu": "",
			"/dms//": "/dms", "/a/b/api/v1/ich/zaehler/?x=1": "/a/b", "/api/dms": "/api/dms",
		} {
			h.server.Take()
			s.patch(fmt.Sprintf(`{"url":" %s "}`, h.place+pasted)).Want(200).Has("url", h.place+subPath)
			request := h.server.One()
			Equal(t, "path", request.URI, subPath+"/api/v1/ich/zaehler")
			Equal(t, "token", request.Header.Get("Authorization"), "Bearer "+dmsToken)
		}
		s.patch(`{"url":"mqtt://dms.lan"}`).Want(422, "url: The address must start with http")
		s.patch(`{"token":"two words"}`).Want(422, "token: ", "spaces")
		h.anna.Do("POST ich/quellen", `{"art":"dms","url":"http://dms.lan"}`).Want(422, "token: This is required")
	})
}

func TestWhatADMSMayReply(t *testing.T) {
	inHousehold(t, "dms", func(_ *testing.T, h household) {
		s := add(h.anna, h.fields)
		h.server.Answer(reply("\ufeff" + `{"anstehend":3.0,"zuErledigen":"4","more":[]}`))
		s.patch("{}").Want(200).Has("zahlen", `{"neuePost":0,"zuErledigen":4,"anstehend":3,"ueberfaellig":0}`)
		for body, want := range map[string]string{
			"": "not JSON", "{}": "not JSON", "null": "not JSON", "[1]": "not JSON", `{"stand":4}`: "not JSON",
			`{"neuePost":"unavailable"}`: "For neuePost", `{"neuePost":1,"anstehend":null}`: "For anstehend",
			`{"neuePost":-1}`: "For neuePost", `{"anstehend":0.5}`: "For anstehend",
			`{"ueberfaellig":1e10}`: "For ueberfaellig",
		} {
			h.server.Answer(reply(body))
			s.patch("{}").Want(422, want)
		}
	})
}
