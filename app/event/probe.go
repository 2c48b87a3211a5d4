package event

import (
	"context"
	"encoding/json"
	"strconv"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/transport/attempt"
	"zaehlwerk/app/transport/dispatch"
)

type testJSON struct {
	Message  string `json:"message"`
	Endpoint struct {
		ID  string `json:"id"`
		URL string `json:"url"`
	} `json:"endpoint"`
}

// Probe sends a test event at once and only once, even to a webhook that is
// off. It returns how that went.
func (s *Service) Probe(ctx context.Context, admin account.User, id db.ID) (attempt.Attempt, error) {
	if !s.probes.Allow(admin.ID) {
		return attempt.Attempt{}, fault.New(fault.TooOften, "event.too_often", strconv.Itoa(attempt.ProbesPerMinute))
	}
	delivery := newUUID()
	result := make(chan attempt.Attempt, 1)
	err := s.lane.Do(ctx, func(tx *db.Tx) (dispatch.Attempt, error) {
		w, err := s.loadWhole(tx, id)
		if err != nil {
			return nil, err
		}
		organization, err := organizationID(tx)
		if err != nil {
			return nil, err
		}
		e := envelope{id: newUUID(), kind: Test, createdAt: tx.Now, data: testData(w.ID, w.URL, admin.Speaks())}
		body := e.body(organization)
		e.data = testData(w.ID, w.Origin, admin.Speaks()) // the log keeps no path
		logged := e.body(organization)
		send, err := s.sender(tx, w.target)
		return func(ctx context.Context) dispatch.Record {
			made, _ := send(ctx, outgoing{id: delivery, eventID: e.id, kind: Test, body: []byte(body)})
			shown := made
			shown.Body = body
			result <- shown
			return func(tx *db.Tx) error { return s.logProbe(tx, w.target, delivery, e, logged, made) }
		}, err
	})
	if err != nil {
		return attempt.Attempt{}, err
	}
	return <-result, nil
}

func testData(webhook db.ID, url string, language i18n.Language) json.RawMessage {
	data := testJSON{Message: i18n.M("event.test_message").In(language)}
	data.Endpoint.ID, data.Endpoint.URL = webhook.String(), url
	text, _ := json.Marshal(data) // strings always marshal
	return text
}

// logProbe adds the delivery only now that it is over, so that no restart can repeat it.
func (s *Service) logProbe(tx *db.Tx, to target, id string, e envelope, body string, made attempt.Attempt) error {
	if _, err := load(tx, to.ID); fault.Is(err, fault.NotFound) { // it was deleted in flight
		return nil
	}
	event, err := store(tx, e, body)
	if err != nil {
		return err
	}
	state, _ := s.after(made)
	seq, err := s.add(tx, newDelivery{
		uuid: id, webhook: to.ID, event: event, state: state, attempts: 1, test: true, origin: to.Origin,
	})
	if err != nil {
		return err
	}
	return s.note(tx, to, outgoing{seq: seq, id: id}, made, i18n.Message{})
}
