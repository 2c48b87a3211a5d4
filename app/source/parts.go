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
	parts, err := account.Parts(s.DB, owner)
	if err != nil {
		return nil, err
	}
	ids, err := partIDs(s.DB, parts)
	if err != nil {
		return nil, err
	}
	reported, err := db.All(s.DB, db.Column[string], `SELECT part.value FROM sources, json_each(reported_parts) part
		WHERE user_id IN (SELECT value FROM json_each(?)) AND part.type = 'text'`, db.JSON(&parts))
	ids = append(ids, reported...)
	slices.Sort(ids)
	return slices.Compact(ids), err
}

// partIDs gives each account an id that tells nothing of it, and outlasts a restart and a restore.
func partIDs(q db.Querier, accounts []db.ID) ([]string, error) {
	salt, err := db.State[string](q, "part_salt")
	ids := make([]string, len(accounts))
	for i, id := range accounts {
		sum := sha256.Sum256([]byte(salt + id.String()))
		ids[i] = hex.EncodeToString(sum[:8])
	}
	return ids, err
}
