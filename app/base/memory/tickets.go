package memory

import (
	"crypto/rand"
	"time"
)

// FormLife is how long a person may take from one step of a form to the next.
const FormLife = time.Hour

// Tickets keep a secret that was typed into a form, which no page may carry.
// The form carries a ticket in its place. Each owner has one at a time.
type Tickets[Owner comparable, Secret any] struct {
	held Held[Owner, ticketed[Secret]]
}

type ticketed[Secret any] struct {
	ticket string
	secret Secret
}

// Issue keeps a secret and returns its ticket.
func (t *Tickets[Owner, Secret]) Issue(owner Owner, secret Secret) (ticket string) {
	ticket = rand.Text()
	t.held.Put(owner, ticketed[Secret]{ticket, secret}, FormLife)
	return ticket
}

// Redeem returns the secret of the owner's latest ticket, as often as it is asked.
func (t *Tickets[Owner, Secret]) Redeem(owner Owner, ticket string) (secret Secret, found bool) {
	latest, found := t.held.Get(owner)
	if !found || latest.ticket != ticket {
		return secret, false
	}
	return latest.secret, true
}
