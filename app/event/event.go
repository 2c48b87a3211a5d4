// Package event delivers every published event to the admins' event webhooks.
//
// Where a counter webhook carries a state, an event webhook carries each single
// event. Publishing stores the body once, and a [Delivery] for each [Webhook]
// that wants it, in one commit. The deliveries are both the queue and the log.
//
// A backlog may be long, so nothing here walks one in a single transaction
// during normal work: claims, failing, resending and deleting all go in batches,
// between which counter messages get their turn.
package event

import (
	"log/slog"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/limit"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/app/household/notice"
	"zaehlwerk/app/transport/attempt"
	"zaehlwerk/app/transport/dispatch"
	"zaehlwerk/app/transport/outbound"
)

// batch is how many rows one transaction fails, resends or prunes.
const batch = 250

// Dependencies are what the service works with.
type Dependencies struct {
	DB      *db.DB
	Vault   *vault.Vault
	Notices *notice.Service
	// Reach says where webhooks may lead. Client has its guard.
	Reach  outbound.Public
	Client *outbound.Client
	Ladder dispatch.Ladder
	Log    *slog.Logger
}

// Service manages event webhooks and delivers to them.
type Service struct {
	Dependencies
	publications *db.Group[envelope]
	lane         *dispatch.Lane
	clock        workClock
	room         room
	probes       *limit.PerMinute[db.ID]
}

// New makes the service and gives its queue to the dispatcher.
func New(deps Dependencies, dispatcher *dispatch.Dispatcher) *Service {
	s := &Service{Dependencies: deps, room: roomIn(deps.DB), probes: limit.New[db.ID](attempt.ProbesPerMinute)}
	s.publications = db.NewGroup(s.DB, s.accept)
	s.lane = dispatcher.Add("event webhooks", queue{s})
	return s
}
