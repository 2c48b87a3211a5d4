package source

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/account"
)

const (
	// PartsHeader carries [Service.PartsIn], separated by commas, so that a
	// server that reads the numbers can tell whether its own are among them.
	PartsHeader = "X-DMS-Teile"
	// InstanceHeader carries [Dependencies.Instance] in the API's replies.
	InstanceHeader = "Zaehlwerk-Instanz"
)

// PartsIn returns the ids of the accounts in an account's numbers, here and on the servers that its sources read.
func (s *Service) PartsIn(owner db.ID) ([]string, error) {
	parts, ids, err := partsOf(s.DB, owner)
	if err != nil {
		return nil, err
	}
	reported, err := db.All(s.DB, db.Column[string], `SELECT part.value FROM sources, json_each(reported_parts) part
		WHERE user_id IN (SELECT value FROM json_each(?)) AND part.type = 'text'`, db.JSON(&parts))
	ids = append(ids, reported...)
	slices.Sort(ids)
	return slices.Compact(ids), err
}

// partsOf returns the accounts here that are in an account's numbers. It gives
// each an id that tells nothing of it, and outlasts a restart and a restore.
func partsOf(q db.Querier, owner db.ID) (parts []db.ID, ids []string, err error) {
	if parts, err = account.Parts(q, owner); err != nil {
		return nil, nil, err
	}
	salt, err := db.State[string](q, "part_salt")
	for _, id := range parts {
		sum := sha256.Sum256([]byte(salt + id.String()))
		ids = append(ids, hex.EncodeToString(sum[:8]))
	}
	return parts, ids, err
}
