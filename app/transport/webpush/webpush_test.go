package webpush

import (
	"crypto/ecdh"
	"encoding/base64"
	"testing"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func bytesOf(text string) []byte { return must(base64.RawURLEncoding.DecodeString(text)) }

// These are the values of RFC 8291, section 5.
var example = Browser{
	Public: must(ecdh.P256().NewPublicKey(bytesOf(
		"BCVxsr7N_eNgVRqvHtD0zTZsEc6-VV-JvLexhqUzORcxaOzi6-AYWXvTBHm4bjyPjs7Vd8pZGH6SRpkNtoIAiw4"))),
	Auth: bytesOf("BTBZMqHH6r4Tts7J_aSIgg"),
}

func TestTheExampleOfTheRFC(t *testing.T) {
	const want = "DGv6ra1nlYgDCS1FRnbzlwAAEABBBP4z9KsN6nGRTbVYI_c7VJSPQTBtkgcy27ml" +
		"mlMoZIIgDll6e3vCYLocInmYWAmS6TlzAC8wEqKK6PBru3jl7A_yl95bQpu6cVPT" +
		"pK4Mqgkf1CXztLVBSt2Ks3oZwbuwXPXLWyouBWLVWGNWQexSgSxsj_Qulcy4a-fN"
	sender := must(ecdh.P256().NewPrivateKey(bytesOf("yfWPiYE-n46HLnH0KqZOF1fJJU3MYrct3AELtAQ-oRw")))
	message := []byte("When I grow up, I want to be a watermelon")
	if got := spell(must(example.encrypt(message, sender, bytesOf("DGv6ra1nlYgDCS1FRnbzlw")))); got != want {
		t.Errorf("got %s", got)
	}
}

func TestTheLongestMessageFillsWhatEveryServiceTakes(t *testing.T) {
	if body := must(example.Encrypt(make([]byte, MaxMessage))); len(body) != 4096 {
		t.Errorf("it has %d bytes", len(body))
	}
	if _, err := example.Encrypt(make([]byte, MaxMessage+1)); err == nil {
		t.Error("a longer one is taken")
	}
}

func TestATokenChangesOnlyWithTheHour(t *testing.T) {
	key, eight := must(ParseKey(must(NewKey()))), time.Date(2027, 1, 12, 8, 0, 0, 0, time.UTC)
	after := func(d time.Duration) string {
		return must(key.Authorization("https://push.example", "https://example.org", eight.Add(d)))
	}
	if after(0) != after(59*time.Minute) || after(0) == after(time.Hour) {
		t.Errorf("the tokens are\n%s\n%s\n%s", after(0), after(59*time.Minute), after(time.Hour))
	}
}
