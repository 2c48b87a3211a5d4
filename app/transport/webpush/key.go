package webpush

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"encoding/asn1"
	"encoding/base64"
	"encoding/json"
	"math/big"
	"time"
)

// tokenLife is well within the 24 hours that are allowed, even by a clock that is some hours off.
const tokenLife = 12 * time.Hour

var spell = base64.RawURLEncoding.EncodeToString

// Key is a sender's VAPID key. A browser subscribes to its public half, and takes messages from no other.
type Key struct{ private *ecdsa.PrivateKey }

// NewKey returns a new key, as a secret for [ParseKey].
func NewKey() (string, error) {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return "", err
	}
	raw, err := private.Bytes()
	return spell(raw), err
}

// ParseKey reads what [NewKey] gave.
func ParseKey(secret string) (Key, error) {
	raw, err := base64.RawURLEncoding.DecodeString(secret)
	if err != nil {
		return Key{}, err
	}
	private, err := ecdsa.ParseRawPrivateKey(elliptic.P256(), raw)
	return Key{private}, err
}

// Public spells the public half as browsers take it.
func (k Key) Public() string {
	point, _ := k.private.PublicKey.Bytes() // a parsed key is valid
	return spell(point)
}

// Authorization returns that header's value for the push service at an origin. contact is an address of the sender.
//
// Apple wants a new token at most once an hour. So its expiry goes by the full
// hour, and it is signed without randomness (RFC 6979).
func (k Key) Authorization(origin, contact string, now time.Time) (string, error) {
	claims, _ := json.Marshal(struct { // strings and numbers always marshal
		Audience string `json:"aud"`
		Expires  int64  `json:"exp"`
		Subject  string `json:"sub"`
	}{origin, now.Truncate(time.Hour).Add(tokenLife).Unix(), contact})
	signed := spell([]byte(`{"typ":"JWT","alg":"ES256"}`)) + "." + spell(claims)
	digest := sha256.Sum256([]byte(signed))
	der, err := k.private.Sign(nil, digest[:], crypto.SHA256)
	if err != nil {
		return "", err
	}
	var numbers struct{ R, S *big.Int }
	if _, err := asn1.Unmarshal(der, &numbers); err != nil {
		return "", err
	}
	signature := append(numbers.R.FillBytes(make([]byte, 32)), numbers.S.FillBytes(make([]byte, 32))...)
	return "vapid t=" + signed + "." + spell(signature) + ", k=" + k.Public(), nil
}
