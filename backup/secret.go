package backup

import (
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"filippo.io/age"
	"golang.org/x/text/unicode/norm"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/base/vault"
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
	passphrase, err := input.Password("passphrase", raw, maxPassphrase)
	if err != nil {
		return nil, err
	}
	if utf8.RuneCountInString(passphrase) < MinPassphrase {
		return nil, fault.Field("passphrase", "backup.short_passphrase", strconv.Itoa(MinPassphrase))
	}
	if tidyPassphrase(raw) != tidyPassphrase(repeated) {
		return nil, fault.Field("wiederholung", "backup.passphrases_differ")
	}
	secret, err := Passphrase(raw) // exactly as it will be opened
	return secret.recipient, err
}

// ParseRecipient reads a public key, age1….
func ParseRecipient(field, raw string) (*age.X25519Recipient, error) {
	if LooksSecret(raw) {
		return nil, fault.Field(field, "backup.recipient_is_secret")
	}
	recipient, err := age.ParseX25519Recipient(strings.ToLower(squeeze(input.Unquote(raw))))
	if err != nil {
		return nil, fault.Field(field, "backup.bad_recipient")
	}
	return recipient, nil
}

// LooksSecret reports whether text sets out to be a secret key, even with a typing error.
func LooksSecret(text string) bool { return strings.Contains(squeeze(text), "AGE-SECRET-KEY") }

// ErrMistypedKey refuses text that sets out to be a secret key and is none.
var ErrMistypedKey = fault.New(fault.Unauthenticated, "backup.bad_identity")

// Secret opens a backup. One that does not fit gives a fault of kind [fault.Unauthenticated].
type Secret struct {
	// Typed text may be both a passphrase and a key: only the backup tells which is meant.
	passphrase *age.ScryptIdentity
	keys       []*age.X25519Identity
	// mistyped says that the text looks like a key, and is none.
	mistyped      bool
	isInstanceKey bool
	// recipient encrypts what the secret is to open.
	recipient age.Recipient
}

// fits reports whether it holds the secret half of a public key.
func (s Secret) fits(recipient string) bool {
	return slices.ContainsFunc(s.keys, func(key *age.X25519Identity) bool {
		return key.Recipient().String() == recipient
	})
}

// Passphrase is the secret of a backup that was made with one.
func Passphrase(raw string) (Secret, error) {
	passphrase := tidyPassphrase(raw)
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
	return Secret{passphrase: identity, recipient: recipient}, nil
}

func tidyPassphrase(raw string) string { return norm.NFC.String(input.Trim(raw)) }

// Identity is the secret of a backup to a recipient. text is an identity file,
// or a key as it was typed off paper: in groups, in any letter case, and with
// an O for a 0.
func Identity(text string) (Secret, error) {
	keys := findKeys(text)
	if len(keys) == 0 {
		return Secret{}, ErrMistypedKey
	}
	return Secret{keys: keys}, nil
}

func findKeys(text string) (keys []*age.X25519Identity) {
	for _, match := range identityPattern.FindAllStringSubmatch(squeeze(text), -1) {
		key, err := age.ParseX25519Identity(identityPrefix + strings.ReplaceAll(match[1], "O", "0"))
		if err == nil {
			keys = append(keys, key)
		}
	}
	return keys
}

// InstanceKey is the secret of the automatic backups, read from the key file.
func InstanceKey(path string) (Secret, error) {
	key, err := vault.ReadKey(path)
	if fault.Is(err, fault.NotFound) {
		return Secret{}, fault.New(fault.Unauthenticated, "backup.no_secret", path)
	}
	if err != nil {
		return Secret{}, err
	}
	return secretOf(key), nil
}

func secretOf(key vault.Key) Secret {
	return Secret{keys: key, isInstanceKey: true, recipient: key[len(key)-1].Recipient()}
}

// ParseSecret reads text that is a passphrase, a key or a whole identity file.
func ParseSecret(text string) (Secret, error) {
	firstLine, _, _ := strings.Cut(input.Trim(text), "\n")
	secret, err := Passphrase(firstLine)
	secret.keys = findKeys(text)
	secret.mistyped = len(secret.keys) == 0 && LooksSecret(text)
	return secret, err
}

func squeeze(text string) string { return strings.ToUpper(strings.Join(strings.Fields(text), "")) }

// opener is the secret as an [age.Identity] whose failures name their cause.
// It leaves the secret with the recipient that belongs to what fitted.
type opener struct {
	*Secret
	// asked tells a file that is not age's from one that is damaged.
	asked bool
}

func (o *opener) Unwrap(stanzas []*age.Stanza) ([]byte, error) {
	o.asked = true
	if len(stanzas) == 1 && stanzas[0].Type == "scrypt" && len(stanzas[0].Args) == 2 {
		return o.unwrapByPassphrase(stanzas)
	}
	for _, key := range o.keys {
		if fileKey, err := key.Unwrap(stanzas); err == nil {
			o.recipient = key.Recipient()
			return fileKey, nil
		}
	}
	switch {
	case o.isInstanceKey:
		return nil, fault.New(fault.Unauthenticated, "backup.not_instance_key")
	case o.mistyped:
		return nil, ErrMistypedKey
	case len(o.keys) == 0:
		return nil, fault.New(fault.Unauthenticated, "backup.needs_identity")
	}
	return nil, fault.New(fault.Unauthenticated, "backup.wrong_identity")
}

func (o *opener) unwrapByPassphrase(stanzas []*age.Stanza) ([]byte, error) {
	errNeedsPassphrase := fault.New(fault.Unauthenticated, "backup.needs_passphrase")
	if o.passphrase == nil {
		return nil, errNeedsPassphrase
	}
	factor, _ := strconv.Atoi(stanzas[0].Args[1]) // age refuses what is no number
	if factor > maxReadFactor {
		return nil, fault.New(fault.Invalid, "backup.too_costly", strconv.Itoa(factor), strconv.Itoa(maxReadFactor))
	}
	defer debug.FreeOSMemory()
	fileKey, err := o.passphrase.Unwrap(stanzas)
	switch {
	case err == nil:
		return fileKey, nil
	case len(o.keys) > 0:
		return nil, errNeedsPassphrase
	}
	return nil, fault.New(fault.Unauthenticated, "backup.wrong_passphrase")
}
