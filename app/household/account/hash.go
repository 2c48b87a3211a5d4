package account

import (
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"runtime/debug"
	"strings"
	"sync"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"zaehlwerk/app/base/input"
)

// cost is what an argon2id hash takes to compute.
type cost struct {
	memory, passes uint32 // memory is in KiB
	threads        uint8
}

const (
	hashPrefix = "$argon2id$v=19$"
	costFormat = "m=%d,t=%d,p=%d"
)

var (
	currentCost = cost{memory: 19 << 10, passes: 2, threads: 1}
	// A restored database may name any cost, and must not get to exhaust the machine.
	maxCost = cost{memory: 128 << 10, passes: 16, threads: 16}

	// hashing lets one hash run at a time, for the memory that each takes.
	hashing sync.Mutex
)

func (c cost) within(limit cost) bool {
	return c.memory <= limit.memory &&
		c.passes >= 1 && c.passes <= limit.passes &&
		c.threads >= 1 && c.threads <= limit.threads
}

// hash returns a password's hash in the form that is stored, with cost and salt.
func (c cost) hash(password string, salt []byte) string {
	hashing.Lock()
	defer hashing.Unlock()
	defer debug.FreeOSMemory()
	// A phone's keyboard adds a space after a word, and spells umlauts its own way.
	cleaned := norm.NFC.String(input.Trim(password))
	key := argon2.IDKey([]byte(cleaned), salt, c.passes, c.memory, c.threads, 32)
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf(hashPrefix+costFormat+"$%s$%s", c.memory, c.passes, c.threads, encode(salt), encode(key))
}

func hashPassword(password string) string { return currentCost.hash(password, []byte(rand.Text())) }

// costAndSalt reads how a stored hash was made. For anything else, such as no
// hash at all, it gives the current cost, so that a refusal takes as long.
func costAndSalt(stored string) (cost, []byte) {
	costText, rest, _ := strings.Cut(strings.TrimPrefix(stored, hashPrefix), "$")
	saltText, _, _ := strings.Cut(rest, "$")
	var c cost
	if _, err := fmt.Sscanf(costText, costFormat, &c.memory, &c.passes, &c.threads); err != nil || !c.within(maxCost) {
		return currentCost, nil
	}
	salt, _ := base64.RawStdEncoding.DecodeString(saltText) // a bad salt matches nothing
	return c, salt
}

func matches(stored, password string) bool {
	c, salt := costAndSalt(stored)
	return subtle.ConstantTimeCompare([]byte(c.hash(password, salt)), []byte(stored)) == 1
}
