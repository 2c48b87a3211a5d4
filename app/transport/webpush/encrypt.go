// Package webpush encrypts a message for one browser (RFC 8291), and proves to
// that browser's push service who sends it (RFC 8292).
package webpush

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdh"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"slices"
)

const (
	// AuthSize is the length of a subscription's shared secret.
	AuthSize = 16
	// recordSize is what every push service must take. A message is a single record.
	recordSize = 4096
	// MaxMessage is what that leaves after the header, the delimiter and the cipher's tag.
	MaxMessage = recordSize - 86 - 1 - 16

	saltSize   = 16
	lastRecord = 2
)

// Browser is the keys that a browser gives out when it subscribes.
type Browser struct {
	Public *ecdh.PublicKey
	Auth   []byte
}

// Encrypt returns a request's body in the encoding aes128gcm.
func (b Browser) Encrypt(message []byte) ([]byte, error) {
	once, err := ecdh.P256().GenerateKey(rand.Reader)
	if err != nil {
		return nil, err
	}
	salt := make([]byte, saltSize)
	_, _ = rand.Read(salt) // it never fails
	return b.encrypt(message, once, salt)
}

func (b Browser) encrypt(message []byte, once *ecdh.PrivateKey, salt []byte) ([]byte, error) {
	if len(message) > MaxMessage {
		return nil, errors.New("the message is too long for a push")
	}
	agreed, err := once.ECDH(b.Public)
	if err != nil {
		return nil, err
	}
	sender := once.PublicKey().Bytes()
	between := "WebPush: info\x00" + string(b.Public.Bytes()) + string(sender)
	material, err := hkdf.Key(sha256.New, agreed, b.Auth, between, 32)
	if err != nil {
		return nil, err
	}
	key, keyErr := hkdf.Key(sha256.New, material, salt, "Content-Encoding: aes128gcm\x00", 16)
	nonce, nonceErr := hkdf.Key(sha256.New, material, salt, "Content-Encoding: nonce\x00", 12)
	block, blockErr := aes.NewCipher(key)
	if err := errors.Join(keyErr, nonceErr, blockErr); err != nil {
		return nil, err
	}
	gcm, err := cipher.NewGCM(block)
	if err != nil {
		return nil, err
	}
	const senderSize = 65
	header := slices.Concat(salt, binary.BigEndian.AppendUint32(nil, recordSize), []byte{senderSize}, sender)
	return gcm.Seal(header, nonce, slices.Concat(message, []byte{lastRecord}), nil), nil
}
