// Package signature makes webhook secrets and signs with them. All three
// schemes are HMAC-SHA256; they differ in what is signed and in the key.
package signature

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	secretPrefix = "whsec_"
	secretLength = 44
	// tolerance is how far a message's time may be off.
	tolerance = 5 * time.Minute
)

// Secret is "whsec_" and 44 letters and digits, which are valid base64 in
// every alphabet.
type Secret string

// NewSecret makes a secret at random.
func NewSecret() Secret {
	var text string
	for len(text) < secretLength {
		random := make([]byte, 48)
		_, _ = rand.Read(random) // never fails
		text += strings.NewReplacer("+", "", "/", "").Replace(base64.StdEncoding.EncodeToString(random))
	}
	return Secret(secretPrefix + text[:secretLength])
}

// DMS returns the value of X-DMS-Signatur. The key is the whole secret.
func DMS(secret Secret, at time.Time, body []byte) string {
	return "v1=" + hex.EncodeToString(sum([]byte(secret), Seconds(at)+".", body))
}

// PollYou returns the value of PollYou-Signature: a DMS signature per secret.
func PollYou(at time.Time, body []byte, secrets ...Secret) string {
	parts := []string{"t=" + Seconds(at)}
	for _, secret := range secrets {
		parts = append(parts, DMS(secret, at, body))
	}
	return strings.Join(parts, ",")
}

// AddStandard sets the three headers of Standard Webhooks, whose key is the
// decoded part of the secret after its prefix.
func AddStandard(header http.Header, id string, at time.Time, body []byte, secrets ...Secret) {
	signatures := make([]string, len(secrets))
	for i, secret := range secrets {
		key, _ := base64.StdEncoding.DecodeString(strings.TrimPrefix(string(secret), secretPrefix)) // see Secret
		signatures[i] = "v1," + base64.StdEncoding.EncodeToString(sum(key, id+"."+Seconds(at)+".", body))
	}
	// Header.Set would change the spelling.
	header["webhook-id"] = []string{id}
	header["webhook-timestamp"] = []string{Seconds(at)}
	header["webhook-signature"] = []string{strings.Join(signatures, " ")}
}

// The reasons why [Verify] rejects a message.
var (
	errMismatch = errors.New("the signature does not match")
	errStale    = errors.New("the message's time is more than 5 minutes off")
)

// Verify checks a received counter message or event as receivers are told to.
func Verify(secret Secret, header http.Header, body []byte, now time.Time) error {
	signed, signatures := signaturesIn(header)
	seconds, err := strconv.ParseInt(signed, 10, 64)
	at := time.Unix(seconds, 0)
	want := []byte(DMS(secret, at, body))
	matches := func(got string) bool { return hmac.Equal([]byte(got), want) }
	if err != nil || !slices.ContainsFunc(signatures, matches) {
		return errMismatch
	}
	if now.Sub(at).Abs() > tolerance {
		return errStale
	}
	return nil
}

// signaturesIn returns the signed time and the signatures of a counter message or an event.
func signaturesIn(header http.Header) (seconds string, signatures []string) {
	value, isEvent := strings.CutPrefix(header.Get("PollYou-Signature"), "t=")
	if !isEvent {
		return header.Get("X-DMS-Zeit"), header.Values("X-DMS-Signatur")
	}
	parts := strings.Split(value, ",")
	return parts[0], parts[1:]
}

// Seconds spells a time as the signatures do.
func Seconds(at time.Time) string { return strconv.FormatInt(at.Unix(), 10) }

func sum(key []byte, prefix string, body []byte) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(prefix))
	mac.Write(body)
	return mac.Sum(nil)
}
