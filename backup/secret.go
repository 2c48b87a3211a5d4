package backup

import (
	"regexp"
	"runtime/debug"
	"strconv"
	"strings"
	"unicode/utf8"

	"filippo.io/age"
	"golang.org/x/text/unicode/norm"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
)

const (
	// MinPassphrase is the shortest passphrase, in characters.
	MinPassphrase = 8
	maxPassphrase = 1000

	// scrypt takes 64 MiB at factor 16, which a small board can spare, and
	// 256 MiB at 18, which the age program writes.
	writeFactor   = 16
	maxReadFactor = 18

	identityPrefix = "AGE-SECRET-KEY-1"
)

var identityPattern = regexp.MustCompile(identityPrefix + `([0-9A-Z]{58})`)

// NewPassphrase checks a passphrase to encrypt a backup with. A typing error
// would lock the backup for good, so it is typed twice.
func NewPassphrase(raw, repeated string) (age.Recipient, error) {
	passphrase, err := input.Required("passphrase", raw, maxPassphrase)
	if err != nil {
		return nil, err
	}
	if utf8.RuneCountInString(passphrase) < MinPassphrase {
		return nil, fault.Field("passphrase", "backup.short_passphrase", strconv.Itoa(MinPassphrase))
	}
	if passphrase != norm.NFC.String(input.Trim(repeated)) {
		return nil, fault.Field("wiederholung", "backup.passphrases_differ")
	}
	secret, err := Passphrase(passphrase)
	return secret.recipient, err
}

// ParseRecipient reads a public key, age1….
func ParseRecipient(field, raw string) (*age.X25519Recipient, error) {
	text := squeeze(input.Unquote(raw))
	if strings.Contains(text, identityPrefix) {
		return nil, fault.Field(field, "backup.recipient_is_secret")
	}
	recipient, err := age.ParseX25519Recipient(strings.ToLower(text))
	if err != nil {
		return nil, fault.Field(field, "backup.bad_recipient")
	}
	return recipient, nil
}

// Secret opens a backup: a passphrase or an identity. One that does not fit
// gives a fault of kind [fault.Unauthenticated].
type Secret struct {
	identities []age.Identity
	// recipient encrypts what the secret is to open.
	recipient    age.Recipient
	isPassphrase bool
}

// Passphrase is the secret of a backup that was made with one.
func Passphrase(raw string) (Secret, error) {
	passphrase := norm.NFC.String(input.Trim(raw))
	if passphrase == "" {
		return Secret{}, fault.Field("passphrase", "input.missing")
	}
	identity, err := age.NewScryptIdentity(passphrase)
	if err != nil {
		return Secret{}, err
	}
	recipient, err := age.NewScryptRecipient(passphrase)
	if err != nil {
		return Secret{}, err
	}
	identity.SetMaxWorkFactor(maxReadFactor)
	recipient.SetWorkFactor(writeFactor)
	return Secret{identities: []age.Identity{identity}, recipient: recipient, isPassphrase: true}, nil
}

// Identity is the secret of a backup to a recipient. text is an identity file,
// or a key as it was typed off paper: in groups, in any letter case, and with
// an O for a 0.
func Identity(text string) (secret Secret, err error) {
	for _, match := range identityPattern.FindAllStringSubmatch(squeeze(text), -1) {
		if identity, err := age.ParseX25519Identity(identityPrefix + strings.ReplaceAll(match[1], "O", "0")); err == nil {
			secret.identities, secret.recipient = append(secret.identities, identity), identity.Recipient()
		}
	}
	if secret.recipient == nil {
		return secret, fault.New(fault.Unauthenticated, "backup.bad_identity")
	}
	return secret, nil
}

// ParseSecret reads a field that takes either kind of secret.
func ParseSecret(text string) (Secret, error) {
	if strings.Contains(squeeze(text), "AGE-SECRET-KEY") {
		return Identity(text)
	}
	return Passphrase(text)
}

func squeeze(text string) string { return strings.ToUpper(strings.Join(strings.Fields(text), "")) }

// opener is the secret as an [age.Identity] whose failures name their cause.
type opener struct {
	Secret
	// asked tells a file that is not age's from one that is damaged.
	asked bool
}

func (o *opener) Unwrap(stanzas []*age.Stanza) ([]byte, error) {
	o.asked = true
	needsPassphrase := len(stanzas) == 1 && stanzas[0].Type == "scrypt" && len(stanzas[0].Args) == 2
	switch {
	case needsPassphrase && !o.isPassphrase:
		return nil, fault.New(fault.Unauthenticated, "backup.needs_passphrase")
	case !needsPassphrase && o.isPassphrase:
		return nil, fault.New(fault.Unauthenticated, "backup.needs_identity")
	case needsPassphrase:
		if factor, _ := strconv.Atoi(stanzas[0].Args[1]); factor > maxReadFactor {
			return nil, fault.New(fault.Invalid, "backup.too_costly", strconv.Itoa(factor), strconv.Itoa(maxReadFactor))
		}
		defer debug.FreeOSMemory()
	}
	for _, identity := range o.identities {
		if fileKey, err := identity.Unwrap(stanzas); err == nil {
			return fileKey, nil
		}
	}
	if needsPassphrase {
		return nil, fault.New(fault.Unauthenticated, "backup.wrong_passphrase")
	}
	return nil, fault.New(fault.Unauthenticated, "backup.wrong_identity")
}
