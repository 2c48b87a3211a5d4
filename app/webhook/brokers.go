package webhook

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/maintenance"
	"zaehlwerk/app/transport/attempt"
	"zaehlwerk/app/transport/broker"
	"zaehlwerk/app/transport/outbound"
	"zaehlwerk/app/webhook/mqtt"
	"zaehlwerk/app/webhook/receiver"
)

// atBroker is the condition for an MQTT webhook, spelt as its index has it.
const atBroker = `receiver = 'mqtt'`

func (s *Service) newBrokers() *mqtt.Brokers {
	return mqtt.New(mqtt.Dependencies{
		DB: s.DB, Vault: s.Vault, Client: s.Client, Log: s.Log,
		Publishers: s.publishers, MayReach: s.mayReach, Reached: s.brokerReached, Lapsed: s.brokerLapsed,
		ReadBack: s.noteReadBack,
	})
}

// ConnectBrokers connects the live MQTT webhooks. The returned function takes them offline.
func (s *Service) ConnectBrokers() (stop func()) { return s.brokers.Start() }

// Topics returns where an MQTT webhook publishes, and false for any other.
func (w Webhook) Topics() (mqtt.Topics, bool) {
	kind, isMQTT := w.kind.(*receiver.MQTT)
	if !isMQTT {
		return mqtt.Topics{}, false
	}
	return mqtt.Topics{Prefix: kind.Prefix, Discovery: kind.Discovery, Device: w.uniqueID}, true
}

func (r Route) broker() outbound.Origin {
	address, _ := outbound.ParseAddress("url", r.Origin) // it was checked on saving
	return address.Origin
}

// refuseTakenPrefix keeps a webhook that is new at its topics from overwriting another's.
func (s *Service) refuseTakenPrefix(tx *db.Tx, old, w Webhook) error {
	topics, isMQTT := w.Topics()
	before, _ := old.Topics()
	if !isMQTT || topics.Prefix == before.Prefix && w.Origin == old.Origin {
		return nil
	}
	others, err := s.loadAll(tx, atBroker+` AND id IS NOT ?`, w.ID)
	if err != nil {
		return err
	}
	for _, other := range others {
		theirs, _ := other.Topics()
		if topics.Overlaps(theirs) && mqtt.SameBroker(w.broker(), other.broker()) {
			return &fault.Error{Kind: fault.Conflict, Field: "praefix", Message: i18n.M("mqtt.taken", topics.Prefix)}
		}
	}
	return nil
}

func (s *Service) publishers(only db.ID) ([]mqtt.Publisher, error) {
	webhooks, err := s.loadAll(s.DB, atBroker+` AND (?1 IS NULL OR id = ?1)`, only)
	if err != nil {
		return nil, err
	}
	var publishers []mqtt.Publisher
	for _, w := range webhooks {
		p, err := s.publisher(w)
		switch {
		case err == nil:
			publishers = append(publishers, p)
		case !fault.Is(err, fault.NotFound): // otherwise its account has just been deleted
			return nil, fmt.Errorf("read webhook %s: %w", w.ID, err)
		}
	}
	return publishers, nil
}

func (s *Service) publisher(w Webhook) (mqtt.Publisher, error) {
	topics, _ := w.Topics()
	p := mqtt.Publisher{Setup: mqtt.Setup{Webhook: w.ID, Broker: w.broker(), Topics: topics}}
	user, err := s.loadOwner(s.DB, w.UserID)
	if err != nil {
		return p, err
	}
	p.Login, p.Mode, err = s.brokerAccess(w, user.User)
	if err != nil {
		return p, err
	}
	report, err := s.Notices.Attention(s.DB, w.UserID)
	if err != nil {
		return p, err
	}
	p.Content = mqtt.Content{State: asJSON(report.State()), Language: user.Speaks()}
	if w.Knowledge == Known && w.Confirmed == user.counters.Numbers {
		p.Content.Numbers = asJSON(user.counters)
	}
	return p, nil
}

// brokerAccess says as whom a webhook connects, and whether it may.
func (s *Service) brokerAccess(w Webhook, user account.User) (login broker.Login, mode mqtt.Mode, err error) {
	if w.Switch == Locked {
		return login, mqtt.Locked, nil
	}
	_, delivery, err := s.delivery(s.DB, w, user)
	if !w.Approved() || errors.Is(err, vault.ErrLost) || errors.Is(err, attempt.ErrPathLost) {
		return login, mqtt.Barred, nil
	}
	if err != nil {
		return login, mode, err
	}
	// Brokers that use tokens expect them as the user.
	login = broker.Login{User: cmp.Or(delivery.Login.User, delivery.Login.Token), Password: delivery.Login.Password}
	maintenanceSince, err := maintenance.Since(s.DB)
	if w.Live() && maintenanceSince.IsZero() {
		return login, mqtt.Kept, err
	}
	return login, mqtt.OnDemand, err
}

func asJSON[T any](value T) string {
	text, _ := json.Marshal(value) // strings and numbers always marshal
	return string(text)
}

func (s *Service) mayReach(at outbound.Origin) error {
	if err := maintenance.Refuse(s.DB); err != nil {
		return err
	}
	lines, err := s.Targets.Lines()
	if err != nil {
		return err
	}
	if _, approved := lines.Covering(Need(at.String(), &receiver.MQTT{})); !approved {
		return fault.New(fault.Forbidden, "webhook.target_gone")
	}
	return nil
}

func (s *Service) brokerReached(id db.ID) error {
	return s.DB.Write(func(tx *db.Tx) error {
		tx.AfterCommit(s.lane.Wake)
		return apply(tx, func(state State) State { return s.Rules.Reached(state, tx.Now) }, `id = ?`, id)
	})
}

func (s *Service) brokerLapsed(id db.ID, cause i18n.Message) error {
	return s.DB.Write(func(tx *db.Tx) error {
		state, _, err := findState(tx, id)
		if err != nil || state.Knowledge == Unknown && !cause.IsZero() { // its first message will show the cause
			return err
		}
		if cause.IsZero() {
			tx.AfterCommit(s.brokers.Wake) // the state that it publishes may have changed
		}
		return s.noteLapse(tx, id, cause)
	})
}
