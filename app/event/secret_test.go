package event_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
	"time"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/transport/signature"
)

// wantSigned checks both signatures, for just these secrets in this order.
func wantSigned(t *testing.T, got Arrival, secrets ...signature.Secret) {
	t.Helper()
	want := fmt.Appendf(nil, "t=%d", got.At.Unix())
	for _, secret := range secrets {
		mac := hmac.New(sha256.New, []byte(secret))
		mac.Write(fmt.Appendf(nil, "%d.%s", got.At.Unix(), got.Body))
		want = fmt.Appendf(want, ",v1=%x", mac.Sum(nil))
		verifier, err := standard.NewWebhook(string(secret))
		if err == nil {
			err = verifier.VerifyIgnoringTimestamp([]byte(got.Body), got.Header)
		}
		Equal(t, "Standard Webhooks' verdict", err, nil)
	}
	Equal(t, "PollYou-Signature", got.Header.Get("PollYou-Signature"), string(want))
	Equal(t, "standard signatures", len(strings.Fields(got.Header.Get("Webhook-Signature"))), len(secrets))
}

func (l lab) rotate() signature.Secret {
	return signature.Secret(l.anna.Do("POST "+l.hook.Path+"/geheimnis", "").Want(200).Get("geheimnis"))
}

func (l lab) nextArrival() Arrival {
	l.publish()
	return l.receiver.One()
}

func TestThePreviousSecretSignsForTwentyFourHours(t *testing.T) {
	inLab(t, func(t *testing.T, l lab) {
		wantSigned(t, l.nextArrival(), l.hook.Secret)
		next := l.rotate()
		l.state().Has("altesGeheimnisBis", "2027-01-13T06:30:00.000Z")
		l.Restart()
		l.Sleep(day - time.Second)
		wantSigned(t, l.nextArrival(), next, l.hook.Secret)
		l.Sleep(time.Second)
		wantSigned(t, l.nextArrival(), next)
		l.state().Has("altesGeheimnisBis", "null")
		l.Sleep(time.Hour)
		Equal(t, "secrets beside the vault's own", l.count("secrets")-1, 2) // with the address
	})
}

func TestASecondRotationEndsTheOldestSecret(t *testing.T) {
	inLab(t, func(t *testing.T, l lab) {
		second, third := l.rotate(), l.rotate()
		wantSigned(t, l.nextArrival(), third, second)
		l.anna.Do("GET "+l.hook.Path+"/geheimnis", "").Want(200).Has("geheimnis", string(third))
		l.state().Lacks("whsec_")
		l.wantNotOnDisk(string(third))
		l.anna.Do("DELETE "+l.hook.Path, "").Want(204)
		Equal(t, "rows left", l.count("secrets")-1+l.count("deliveries")+l.count("attempts"), 0)
	})
}

func TestALostKeyTakesANewSecretAndTheAddress(t *testing.T) {
	inLab(t, func(t *testing.T, l lab) {
		l.Check(l.App.DB.Write(func(tx *db.Tx) error {
			return tx.Exec(`UPDATE secrets SET sealed = NULL WHERE id != 1`)
		}))
		l.Restart()
		l.state().Has("geheimnisVerloren", "true")
		l.anna.Do("GET "+l.hook.Path+"/geheimnis", "").Want(409, "Make a new secret")
		l.publish()
		l.receiver.Want(0)
		l.log("").Want(200, "The address was lost")
		next := l.rotate()
		l.anna.Do("PATCH "+l.hook.Path, `{"ereignisse":["`+added+`","a.b"]}`).Want(200).Has("geheimnisVerloren", "true")
		l.anna.Do("PATCH "+l.hook.Path, `{"url":"`+l.receiver.URL+`"}`).Want(200).Has("geheimnisVerloren", "false")
		l.Sleep(66 * time.Second)
		wantSigned(t, l.receiver.One(), next)
	})
}
