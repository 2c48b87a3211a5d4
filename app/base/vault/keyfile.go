package vault

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"filippo.io/age"

	"zaehlwerk/app/base/durable"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
)

// Key is the instance key. It has several identities only while a key change
// is under way; the last one seals.
type Key []*age.X25519Identity

const keyHeader = "# Zählwerk instance key. Without it, the secrets in the database cannot be opened."

// NewKey makes a key at random.
func NewKey() (Key, error) {
	identity, err := age.GenerateX25519Identity()
	return Key{identity}, err
}

// ReadKey reads an age identity file.
func ReadKey(path string) (Key, error) {
	data, err := input.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.New(fault.NotFound, "start.key_missing", path)
	}
	if err != nil {
		return nil, err
	}
	key, ok := ParseKey(data)
	if !ok {
		return nil, fault.New(fault.Invalid, "start.key_unreadable", path)
	}
	return key, nil
}

// WasSaved reports whether an instance wrote the key file, and not its admin.
func WasSaved(path string) bool {
	text, err := input.ReadFile(path)
	return err == nil && strings.HasPrefix(string(text), keyHeader)
}

// ParseKey reads the text of an identity file. It gives no reason for a
// failure, since age's could quote the key.
func ParseKey(text []byte) (Key, bool) {
	lines := input.Lines(string(text))
	for i, line := range lines {
		lines[i] = input.Trim(line)
	}
	identities, err := age.ParseIdentities(strings.NewReader(strings.Join(lines, "\n")))
	key := make(Key, 0, len(identities))
	for _, identity := range identities {
		if x, ok := identity.(*age.X25519Identity); ok {
			key = append(key, x)
		}
	}
	return key, err == nil && len(key) > 0
}

// Text returns the key as an identity file.
func (k Key) Text() []byte {
	text := []byte(keyHeader + "\n")
	for _, identity := range k {
		text = fmt.Appendf(text, "%s\n", identity)
	}
	return text
}

// Save replaces the key file so that a power cut leaves the old or the new one.
func (k Key) Save(path string) error {
	return durable.Write(path, func(w io.Writer) error {
		_, err := w.Write(k.Text())
		return err
	})
}
