package apptest

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdh"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"zaehlwerk/app/household/audit"
)

// Device is a browser's subscription, with a push service of its own.
type Device struct {
	*Receiver
	// P256DH and Auth are its keys as a browser spells them.
	P256DH, Auth string

	private *ecdh.PrivateKey
	auth    []byte
}

// Subscribe makes a subscription at a new push service, and approves that.
func (w *World) Subscribe() Device {
	w.T.Helper()
	approved, err := w.App.Targets.Lines()
	w.Check(err)
	origin := fmt.Sprintf("http://push%d.lan", len(approved))
	_, err = w.App.Targets.Replace(audit.CommandLine, append(approved.Strings(), origin+" browser"))
	w.Check(err)
	d := Device{Receiver: w.Receiver(origin + "/send/" + rand.Text()), auth: []byte(rand.Text()[:16])}
	d.Answer(Status(http.StatusCreated))
	d.private, err = ecdh.P256().GenerateKey(rand.Reader)
	w.Check(err)
	spell := base64.RawURLEncoding.EncodeToString
	d.P256DH, d.Auth = spell(d.private.PublicKey().Bytes()), spell(d.auth)
	return d
}

// Draft is the JSON of a webhook for the subscription. more are further members.
func (d Device) Draft(more string) string {
	members := fmt.Sprintf(`"empfaenger":"browser","url":%q,"p256dh":%q,"auth":%q,%s`, d.URL, d.P256DH, d.Auth, more)
	return "{" + strings.TrimSuffix(members, ",") + "}"
}

// Form is what the pages' script sends of the subscription.
func (d Device) Form() []string {
	return []string{"url", d.URL, "p256dh", d.P256DH, "auth", d.Auth}
}

// Device adds a device through the API, as [Client.Phone] adds a phone.
func (c *Client) Device(wishes string) (Device, Hook) {
	c.World.T.Helper()
	d := c.World.Subscribe()
	hook := c.WebhookFrom(d.Draft(wishes))
	c.World.Sleep(time.Minute)
	d.Take()
	return d, hook
}

// RemindHere taps „Auf diesem Gerät erinnern“, takes the first message, and lets the spacing pass.
func (b *Browser) RemindHere() Device {
	b.world.T.Helper()
	d := b.world.Subscribe()
	b.Post("/geraet", append(d.Form(), "titel", "1")...).Want(http.StatusOK)
	b.world.Sleep(time.Minute)
	d.Take()
	return d
}

// Notification is what a device shows.
type Notification struct{ Title, Body, Navigate, Lang, Tag string }

// Shows lets a minute pass, and ends the test unless the device got just these sentences.
func (d Device) Shows(sentences ...string) (shown []Notification) {
	d.world.T.Helper()
	d.world.Sleep(time.Minute)
	for i, arrival := range d.Want(len(sentences)) {
		shown = append(shown, d.Read(arrival))
		if shown[i].Body != sentences[i] {
			d.world.T.Fatalf("the device shows %q, want %q", shown[i].Body, sentences[i])
		}
	}
	return shown
}

// Read decrypts a push as a browser does.
func (d Device) Read(push Arrival) Notification {
	w := d.world
	w.T.Helper()
	body := []byte(push.Body)
	salt, senderKey, sealed := body[:16], body[21:86], body[86:]
	sender, err := ecdh.P256().NewPublicKey(senderKey)
	w.Check(err)
	agreed, err := d.private.ECDH(sender)
	w.Check(err)
	derive := func(secret, salt []byte, info string, size int) []byte {
		key, err := hkdf.Key(sha256.New, secret, salt, info, size)
		w.Check(err)
		return key
	}
	material := derive(agreed, d.auth, "WebPush: info\x00"+string(d.private.PublicKey().Bytes())+string(senderKey), 32)
	block, err := aes.NewCipher(derive(material, salt, "Content-Encoding: aes128gcm\x00", 16))
	w.Check(err)
	gcm, err := cipher.NewGCM(block)
	w.Check(err)
	plain, err := gcm.Open(nil, derive(material, salt, "Content-Encoding: nonce\x00", 12), sealed, nil)
	w.Check(err)
	var message struct{ Notification Notification }
	w.Check(json.Unmarshal(plain[:len(plain)-1], &message))
	return message.Notification
}
