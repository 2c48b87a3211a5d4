package backup

import (
	"strconv"
	"time"

	"filippo.io/age"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/household/notice"
)

const (
	// DefaultKeep is how many daily backups the page proposes to keep.
	DefaultKeep = 14
	maxKeep     = 365

	planState = "daily_backup"

	actionDailySet audit.Action = "sicherung.taeglich_eingerichtet"
	actionKeep     audit.Action = "sicherung.anzahl_geaendert"
	actionDailyOff audit.Action = "sicherung.taeglich_aus"
)

// plan is the stored state of the daily backup.
type plan struct {
	// Recipient is empty while the daily backup is off.
	Recipient string `json:"recipient,omitzero"`
	Keep      int    `json:"keep,omitzero"`

	Running bool `json:"running,omitzero"`
	// LastTry is zero when a backup is wanted at once.
	LastTry     time.Time    `json:"last_try,omitzero"`
	LastSuccess time.Time    `json:"last_success,omitzero"`
	Cause       i18n.Message `json:"cause,omitzero"`
}

func loadPlan(q db.Querier) (plan, error) { return db.State[plan](q, planState) }

func changePlan(tx *db.Tx, change func(*plan)) error {
	p, err := loadPlan(tx)
	if err != nil {
		return err
	}
	change(&p)
	return db.SetState(tx, planState, p)
}

// Status is how the daily backup is doing.
type Status struct {
	Enabled   bool
	Recipient string
	Keep      int
	// Pending says that a backup is running or about to.
	Pending     bool
	LastSuccess time.Time
	// Failing says that the last try failed, and Cause why.
	Failing bool
	Cause   i18n.Message
}

// Status reads one row, so every page may ask.
func (s *Service) Status() (Status, error) {
	p, err := loadPlan(s.DB)
	enabled := p.Recipient != ""
	return Status{
		Enabled: enabled, Recipient: p.Recipient, Keep: p.Keep, Pending: enabled && (p.Running || p.LastTry.IsZero()),
		LastSuccess: p.LastSuccess, Failing: enabled && !p.Cause.IsZero(), Cause: p.Cause,
	}, err
}

// Trouble says whether the daily backup is failing.
func (s *Service) Trouble(q db.Querier) (notice.Trouble, error) {
	p, err := loadPlan(q)
	if err != nil || p.Recipient == "" || p.Cause.IsZero() {
		return notice.Trouble{}, err
	}
	return notice.Trouble{Count: 1, Since: p.LastTry}, nil
}

// parseKeep reads how many daily backups to keep.
func parseKeep(raw string) (int, error) {
	keep, err := strconv.Atoi(input.Trim(raw))
	if err != nil || keep < 1 || keep > maxKeep {
		return 0, fault.Field("anzahl", "backup.bad_keep", strconv.Itoa(maxKeep))
	}
	return keep, nil
}

// SetDaily switches the daily backup on or changes it. A new recipient gets a backup at once.
func (s *Service) SetDaily(actor, rawRecipient, rawKeep string) error {
	recipient, err := ParseRecipient("empfaenger", rawRecipient)
	if err != nil {
		return err
	}
	keep, err := parseKeep(rawKeep)
	if err != nil {
		return err
	}
	return s.DB.Write(func(tx *db.Tx) error {
		tx.AfterCommit(s.lane.Wake)
		if err := audit.Record(tx, actor, actionDailySet, recipient.String()+" ("+strconv.Itoa(keep)+")"); err != nil {
			return err
		}
		return changePlan(tx, func(p *plan) {
			if p.Keep = keep; p.Recipient != recipient.String() {
				p.Recipient, p.LastTry = recipient.String(), time.Time{}
			}
		})
	})
}

// NewSheet is [Service.SetDaily] with a new key pair. It returns the secret
// half, of which the instance keeps nothing.
func (s *Service) NewSheet(actor, rawKeep string) (secret string, err error) {
	identity, err := age.GenerateX25519Identity()
	if err != nil {
		return "", err
	}
	return identity.String(), s.SetDaily(actor, identity.Recipient().String(), rawKeep)
}

// SetKeep changes how many daily backups are kept, from the next one on.
func (s *Service) SetKeep(actor, rawKeep string) error {
	keep, err := parseKeep(rawKeep)
	if err != nil {
		return err
	}
	return s.DB.Write(func(tx *db.Tx) error {
		if err := audit.Record(tx, actor, actionKeep, strconv.Itoa(keep)); err != nil {
			return err
		}
		return changePlan(tx, func(p *plan) { p.Keep = keep })
	})
}

// StopDaily switches the daily backup off. Its files stay.
func (s *Service) StopDaily(actor string) error {
	return s.DB.Write(func(tx *db.Tx) error {
		if err := audit.Record(tx, actor, actionDailyOff, ""); err != nil {
			return err
		}
		return changePlan(tx, func(p *plan) { p.Recipient, p.Cause = "", i18n.Message{} })
	})
}

// RunDaily makes the daily backup due now.
func (s *Service) RunDaily() error {
	return s.DB.Write(func(tx *db.Tx) error {
		tx.AfterCommit(s.lane.Wake)
		return changePlan(tx, func(p *plan) { p.LastTry = time.Time{} })
	})
}

// carryOverPlan keeps a daily backup that is set up here through a restore.
// The sheet for the backup's own recipient may have been thrown away since.
func (s *Service) carryOverPlan(restored *db.Tx) error {
	here, err := loadPlan(s.DB)
	if err != nil || here.Recipient == "" {
		return err
	}
	return db.SetState(restored, planState, here)
}
