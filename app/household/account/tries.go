package account

import (
	"crypto/sha256"
	"hash/maphash"
	"net/netip"
	"sync"

	"zaehlwerk/app/base/input"
	"zaehlwerk/app/base/limit"
)

// tries limits failed sign-ins. Every count has the address in it, so that
// nobody can lock out or slow another.
type tries struct {
	perAccount *limit.PerMinute[caller]
	perAddress *limit.PerMinute[netip.Addr]

	seed  maphash.Seed
	locks [256]sync.Mutex // an address always gets the same one
}

type caller struct {
	from netip.Addr
	name [sha256.Size]byte
}

func newTries() *tries {
	return &tries{perAccount: limit.New[caller](5), perAddress: limit.New[netip.Addr](20), seed: maphash.MakeSeed()}
}

// run calls check unless the address has failed too often. One address's checks
// run one after the other, so someone at another address waits for one hash and not for all of them.
func (t *tries) run(from netip.Addr, name string, check func() bool) error {
	who := caller{from, sha256.Sum256([]byte(input.Fold(name)))}
	if !t.perAddress.Allow(from) {
		return errTooManyTries
	}
	if !t.perAccount.Allow(who) {
		t.perAddress.TakeBack(from)
		return errTooManyTries
	}
	lock := &t.locks[maphash.Comparable(t.seed, from)%uint64(len(t.locks))]
	lock.Lock()
	defer lock.Unlock()
	if !check() {
		return errWrongPassword
	}
	t.perAccount.Reset(who)
	t.perAddress.TakeBack(from)
	return nil
}
