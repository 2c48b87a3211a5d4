package notice

import (
	"slices"
	"strconv"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
)

// Brief is a notice without its words: what may stand on a lock screen, and
// wait in the database until then.
type Brief struct {
	Kind Kind   `json:"kind"`
	Path string `json:"path"`
	// Owner is the account that it concerns, or [Everyone].
	Owner db.ID `json:"owner,omitempty"`
	About db.ID `json:"about,omitempty"`

	Threshold Threshold `json:"threshold,omitzero"`
}

// Threshold is a value of one of the four numbers, which is named as in JSON.
type Threshold struct {
	Number string `json:"number"`
	Value  int64  `json:"value"`
}

// Sentence says what kind of thing has happened.
func (b Brief) Sentence() i18n.Message {
	if b.Threshold.Number != "" {
		return i18n.M("notice.threshold."+b.Threshold.Number, strconv.FormatInt(b.Threshold.Value, 10))
	}
	return i18n.M("notice." + string(b.Kind))
}

// Carrier takes a notice to an account by another way than mail.
type Carrier func(tx *db.Tx, to db.ID, brief Brief) error

// AlsoBy has every notice given to a carrier too.
func (s *Service) AlsoBy(carrier Carrier) { s.carriers = append(s.carriers, carrier) }

func (s *Service) carry(tx *db.Tx, to db.ID, n Notice) error {
	brief := Brief{Kind: n.Kind, Path: n.Path, Owner: n.owner, About: n.About, Threshold: n.Threshold}
	for _, carrier := range s.carriers {
		if err := carrier(tx, to, brief); err != nil {
			return err
		}
	}
	return nil
}

// lastsWith has the kinds of notice that hold for as long as one of their topics raises the "!".
var lastsWith = map[Kind][]Topic{
	SourceFailing:       {Sources},
	WebhookGivenUp:      {Webhooks},
	EventWebhookGivenUp: {EventWebhooks},
	BackupFailed:        {Backup},
	ApprovalAsked:       {TargetRequests, SourceRequests},
}

// Recheck says how to tell whether a notice of a kind still holds.
func (s *Service) Recheck(kind Kind, holds func(db.Querier, Brief) (bool, error)) {
	s.rechecks[kind] = holds
}

// Holds reports whether a notice that had to wait is still worth telling.
func (s *Service) Holds(q db.Querier, brief Brief) (bool, error) {
	if holds, ok := s.rechecks[brief.Kind]; ok {
		return holds(q, brief)
	}
	topics, ok := lastsWith[brief.Kind]
	if !ok {
		return true, nil
	}
	report, err := s.Attention(q, brief.Owner)
	return slices.ContainsFunc(topics, report.Raises), err
}
