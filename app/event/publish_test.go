package event_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
)

func organization(t *testing.T, a Arrival) string {
	t.Helper()
	var body struct {
		ID uuid.UUID `json:"organization_id"`
	}
	Equal(t, "error", json.Unmarshal([]byte(a.Body), &body), nil)
	Equal(t, "version", body.ID.Version(), 4)
	return body.ID.String()
}

func TestTheRequestCarriesDataAsPublished(t *testing.T) {
	inLab(t, func(t *testing.T, l lab) {
		const data = `{"z":12345678901234567890123, "a":1.50,"ü":"<b>Größe</b> 📬 \u00e4 \ud800 \u0000 %s","z":[{}]}`
		id := l.anna.WithLevel("ereignisse").Publish(added, data)
		got := l.receiver.One()
		Equal(t, "body", got.Body, `{"id":"`+id+`","type":"document.added","created_at":"2027-01-12T06:30:00+00:00",`+
			`"organization_id":"`+organization(t, got)+`","data":`+data+`}`)
		Equal(t, "id's version", uuid.MustParse(id).Version(), 7)
		Equal(t, "request", got.Method+" "+got.URI, "POST /hook/TOKEN")
		for name, want := range map[string]string{
			"Content-Type": "application/json", "User-Agent": "PollYou-Webhooks/1.0", "PollYou-Event": added,
			"webhook-id":       id,
			"PollYou-Delivery": l.log("").Has("0.ereignis", id, "0.typ", added).Get("0.id"),
		} {
			Equal(t, name, got.Header.Get(name), want)
		}
		l.Restart()
		Equal(t, "organisation after a restart", organization(t, l.nextArrival()), organization(t, got))
	})
}

func TestAKnownIDIsAcceptedButNotDeliveredTwice(t *testing.T) {
	inLab(t, func(t *testing.T, l lab) {
		const id = "01a0c9e4-5b7e-7c3a-9d41-6f2b8e0a7c15"
		for _, spelt := range []string{id, " " + strings.ToUpper(id)} {
			body := `{"id":"` + spelt +
				`","type":"document.added","created_at":"2027-01-01T01:00:00.5+01:00","data":{}}`
			l.anna.Do("POST ereignisse", body).Want(202).Has("id", id)
			l.Sleep(0)
			l.Restart()
		}
		wantIn(t, l.receiver.One().Body, `"2027-01-01T00:00:00+00:00"`)
	})
}

func TestFiltersChooseByTypeAndSurvey(t *testing.T) {
	inLab(t, func(_ *testing.T, l lab) {
		all, some := l.Receiver("http://all.lan/"), l.Receiver("http://some.lan/")
		l.anna.EventWebhookFrom(`{"url":"http://all.lan/","ereignisse":["survey.closed","backup.finished"]}`)
		l.anna.EventWebhookFrom(`{"url":"http://some.lan/","ereignisse":["survey.closed","backup.finished"],
			"umfragen":[" 7 ","01A0C9E4-5B7E-7C3A-9D41-6F2B8E0A7C15","aB"]}`)
		for id, want := range map[string]int{
			`7`: 1, `"7"`: 1, `"01a0c9e4-5b7e-7c3a-9d41-6f2b8e0a7c15"`: 1, `"aB"`: 1, `"ab"`: 0, `77`: 0,
		} {
			l.anna.Publish("survey.closed", `{"survey":{"id":`+id+`},"reason":"manual"}`)
			all.One()
			some.Want(want)
		}
		l.anna.Publish("backup.finished", `{}`)
		l.anna.Publish("backup.finished_not", `{"private":"unwanted"}`)
		all.One()
		some.Want(0)
		l.receiver.Want(0)
		l.wantNotOnDisk("unwanted")
	})
}

func TestBadEventsAreRefusedByTheirCause(t *testing.T) {
	of := func(kind, data string) string { return fmt.Sprintf(`{"type":%q,"data":%s}`, kind, data) }
	nested := func(levels int) string {
		return of(added, `{"a":`+strings.Repeat("[", levels-2)+strings.Repeat("]", levels-2)+`}`)
	}
	sized := func(size int) string {
		return of(added, `{"a":"`+strings.Repeat("x", size-len(of(added, `{"a":""}`)))+`"}`)
	}
	inLab(t, func(t *testing.T, l lab) {
		for _, c := range []struct {
			body   string
			status int
			text   string
		}{
			{sized(1<<20 + 1), 413, "1 MB"},
			{nested(65), 422, "64 levels"},
			{nested(400_000), 422, "64 levels"},
			{of(added, "{\"a\":\"\xff\"}"), 400, "UTF-8"},
			{"", 400, "empty"},
			{`{"type":`, 400, "not valid JSON"},
			{`[]`, 400, "JSON object"},
			{of(added, `[]`), 422, "data: This must be a JSON object"},
			{of(added, `"{}"`), 422, "data: This must be a JSON object"},
			{of(added, `null`), 422, "data: This must be a JSON object"},
			{`{"type":"a.b"}`, 422, "data: This must be a JSON object"},
			{`{"data":{}}`, 422, "type: This is required"},
			{of("added", `{}`), 422, "dots between"},
			{of("Document.Added", `{}`), 422, "lower-case"},
			{of("a.b\r\nX: y", `{}`), 422, "Line breaks"},
			{of("webhook.test", `{}`), 422, "neither published"},
			{`{"type":"a.b","data":{},"id":"7"}`, 422, "UUID"},
			{`{"type":"a.b","data":{},"created_at":"2027-01-12 06:30"}`, 422, "with its zone"},
			{`{"type":"a.b","data":{},"created_at":"9999-12-31T23:59:59-14:00"}`, 422, "created_at"},
			{`{"type":"a.b","data":{},"payload":{}}`, 422, "payload: This field is unknown"},
			{of("response.completed", `{"survey":{"id":1}}`), 422, "data.response"},
			{of("survey.published", `{"survey":{"id":1},"version":3}`), 422, "data.version"},
			{of("survey.published", `{"survey":{"id":null},"version":{}}`), 422, "data.survey.id"},
			{of("survey.closed", `{"survey":null,"reason":"manual"}`), 422, "data.survey"},
			{of("survey.closed", `{"survey":{"id":1},"reason":"bored"}`), 422, "response_limit"},
			{of("alert.triggered", `{"alert":{},"survey":null,"value":1}`), 422, "data.triggeredAt"},
		} {
			l.anna.Do("POST ereignisse", c.body).Want(c.status, c.text)
		}
		Equal(t, "events stored", l.count("events"), 0)
		for _, body := range []string{
			sized(1 << 20), nested(64), of(added, `{"a":"\"`+strings.Repeat("[", 99)+`\\"}`),
		} {
			l.anna.Do("POST ereignisse", body).Want(202)
		}
		l.Sleep(0)
		l.receiver.Want(3)
	})
}

func TestOnlyAdminsPublishAndManage(t *testing.T) {
	inLab(t, func(_ *testing.T, l lab) {
		const body = `{"type":"a.b","data":{}}`
		l.User("ben").Do("POST ereignisse", body).Want(403)
		l.anna.WithLevel("schreiben").Do("POST ereignisse", body).Want(403)
		l.anna.WithLevel("ereignisse").Do("GET "+l.hook.Path+"/geheimnis", "").Want(403)
	})
}

func TestEventsThatArriveTogetherEachFindTheirOwnWebhooks(t *testing.T) {
	inLab(t, func(t *testing.T, l lab) {
		other := l.Receiver("http://crm.lan/")
		l.anna.EventWebhook(other.URL, "backup.finished")
		const repeated = `{"type":"document.added","data":{},"id":"0190c6a2-0000-7000-8000-000000000001"}`
		release := make(chan struct{})
		go func() { l.Check(l.App.DB.Write(func(*db.Tx) error { <-release; return nil })) }()
		for _, event := range []string{
			`{"type":"backup.finished","data":{}}`, repeated, `{"type":"nobody.cares","data":{}}`, repeated,
			`{"type":"document.added","data":{}}`, `{"type":"backup.finished","data":{}}`,
		} {
			l.Sleep(0)
			go func() { l.anna.Do("POST ereignisse", event).Want(202) }()
		}
		l.Sleep(0)
		close(release)
		l.Sleep(time.Second)
		l.receiver.Want(2)
		other.Want(2)
		Equal(t, "events", l.count("events"), 5)
	})
}

func TestNullInAListDoesNotEmptyIt(t *testing.T) {
	inLab(t, func(_ *testing.T, l lab) {
		l.anna.Do("PATCH "+l.hook.Path, `{"umfragen":["s1"]}`).Want(200)
		l.anna.Do("PATCH "+l.hook.Path, `{"umfragen":[null]}`).Want(422, "umfragen", "text in quotes")
		l.anna.Do("PATCH "+l.hook.Path, `{"umfragen":[""]}`).Want(422, "umfragen", "only empty items")
		l.state().Has("umfragen.0", "s1")
		l.anna.Do("PUT werkbank/ziele", `[ null ]`).Want(422, "text in quotes")
	})
}
