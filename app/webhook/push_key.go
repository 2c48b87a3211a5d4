package webhook

import (
	"errors"
	"fmt"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/app/transport/webpush"
)

// pushKeyState is the id of the instance's sealed VAPID key.
const pushKeyState = "push_key"

// PushKey returns the public key that browsers subscribe to. The first call
// makes it, and so does the first after it went with a lost instance key.
func (s *Service) PushKey() (string, error) {
	key, err := s.pushKey(s.DB)
	if errors.Is(err, vault.ErrLost) {
		key, err = db.WriteAndReturn(s.DB, s.makePushKey)
	}
	if err != nil {
		return "", fmt.Errorf("read the push key: %w", err)
	}
	return key.Public(), nil
}

func (s *Service) pushKey(q db.Querier) (webpush.Key, error) {
	id, err := db.State[db.ID](q, pushKeyState)
	if err != nil {
		return webpush.Key{}, err
	}
	if id == 0 {
		return webpush.Key{}, vault.ErrLost
	}
	secret, err := s.Vault.Open(q, id)
	if err != nil {
		return webpush.Key{}, err
	}
	return webpush.ParseKey(secret)
}

// makePushKey leaves a key alone that is there.
func (s *Service) makePushKey(tx *db.Tx) (webpush.Key, error) {
	key, err := s.pushKey(tx)
	if !errors.Is(err, vault.ErrLost) {
		return key, err
	}
	lost, err := db.State[db.ID](tx, pushKeyState)
	if err != nil {
		return key, err
	}
	secret, err := webpush.NewKey()
	if err != nil {
		return key, err
	}
	id, err := s.Vault.Replace(tx, lost, secret)
	if err != nil {
		return key, err
	}
	if err := db.SetState(tx, pushKeyState, id); err != nil {
		return key, err
	}
	return webpush.ParseKey(secret)
}
