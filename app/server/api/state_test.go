package api_test

import (
	"net/http"
	"os"
	"strconv"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
)

func TestTheStateSaysWhatNeedsAttentionAndSinceWhen(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, receiver, _ := w.MoveIn()
		lamp, monitor, ben := anna.WithLevel("zaehler"), anna.WithLevel("ueberwachung"), w.User("ben")
		lamp.Do("GET ich/zustand", "").Want(200, `{"ok":true,"quellen":0,"webhooks":0,"seit":null}`)
		monitor.Do("GET werkbank/zustand", "").Want(200).Has("ereignisWebhooks", "0", "sicherung", "0", "mail", "0")

		folder := t.TempDir()
		anna.Do("POST ich/quellen", `{"art":"ordner","pfad":`+strconv.Quote(folder)+`}`).Want(201)
		w.Check(os.Remove(folder))
		w.Sleep(9 * time.Minute)
		lamp.Do("GET ich/zustand", "").Want(200)
		w.Sleep(3 * time.Minute)
		since := lamp.Do("GET ich/zustand", "").Want(503).Has("ok", "false", "quellen", "1").Get("seit")
		Equal(t, "the hour since which it fails", since[:len("2027-01-12T06")], "2027-01-12T06")

		receiver.Answer(Status(http.StatusBadGateway))
		anna.Push(1)
		w.Sleep(time.Minute)
		lamp.Do("GET ich/zustand", "").Want(503).Has("webhooks", "1", "seit", since)
		monitor.Do("GET werkbank/zustand", "").Want(503).Has("quellen", "1", "webhooks", "1", "seit", since)
		monitor.Do("GET /metrics", "").Want(200, `zaehlwerk_attention{topic="sources"} 1`)
		ben.Do("GET ich/zustand", "").Want(200)
		w.Anonymous().Do("GET /api/gesundheit", "").Want(200)
	})
}

func TestOnlyNumbersAndStateAnswerOtherOrigins(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		ben := w.User("ben")
		for path, allowed := range map[string]string{"ich/zaehler": "*", "ich/zustand": "*", "ich/eintraege": ""} {
			for _, reply := range []Response{
				w.Anonymous().Do("OPTIONS "+path, ""), w.Anonymous().Do("GET "+path, ""), ben.Do("GET "+path, ""),
			} {
				Equal(t, path+" allows", reply.Header.Get("Access-Control-Allow-Origin"), allowed)
				Equal(t, path+" takes cookies", reply.Header.Get("Access-Control-Allow-Credentials"), "")
			}
		}
	})
}

func TestABodyIsReadByItsMarkElseItsCharset(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben")
		add := func(start, title, contentType string) Response {
			return ben.Do("POST ich/eintraege", start+`{"art":"aufgabe","titel":"`+title+`"}`, "Content-Type",
				contentType)
		}
		const latin1 = "M\xfcllgeb\xfchr"
		add("", latin1, "application/json; charset=iso-8859-1").Want(201).Has("titel", "Müllgebühr")
		add("", "5 \x80", `text/plain;Charset="Windows-1252"`).Want(201).Has("titel", "5 €")
		add("\ufeff", "Müll", "application/json; charset=iso-8859-1").Want(201).Has("titel", "Müll")
		add("", latin1, "application/json").Want(400, "name its charset")
		add("", latin1, "application/json; charset=utf-8").Want(400, "name its charset")
	})
}
