package backup

import (
	"strconv"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/household/notice"
)

const (
	// DefaultKeep is how many days' daily backups the page proposes to keep.
	DefaultKeep = 14
	maxKeep     = 365

	planState = "daily_backup"

	actionDailySet audit.Action = "sicherung.taeglich_eingerichtet"
	actionKeep     audit.Action = "sicherung.anzahl_geaendert"
	actionDailyOff audit.Action = "sicherung.taeglich_aus"
)

// plan is the stored state of the nightly backup.
type plan struct {
	// Recipient is empty while the daily backup is off, and Keep zero until it is first set up.
	Recipient string `json:"recipient,omitzero"`
	Keep      int    `json:"keep,omitzero"`
	// Unproven says that the Recipient came with a restore, and that nobody here has shown its secret half.
	Unproven bool `json:"unproven,omitzero"`
	// Revision rises each time that the daily backup is set up.
	Revision int `json:"revision,omitzero"`

	// LastTry is zero when a backup is wanted at once.
	LastTry     time.Time `json:"last_try,omitzero"`
	LastSuccess time.Time `json:"last_success,omitzero"`
	Last        stored    `json:"last,omitzero"`

	Cause        i18n.Message `json:"cause,omitzero"`
	FailingSince time.Time    `json:"failing_since,omitzero"`
}

func loadPlan(q db.Querier) (plan, error) { return db.State[plan](q, planState) }

func (p *plan) save(tx *db.Tx) error { return db.SetState(tx, planState, p) }

func (p *plan) kind() Kind {
	if p.Recipient == "" {
		return Automatic
	}
	return Daily
}

func (p *plan) days() int {
	if p.kind() == Automatic {
		return AutomaticKeep
	}
	return p.Keep
}

func (p *plan) clearFailure() { p.Cause, p.FailingSince = i18n.Message{}, time.Time{} }

// Status is how the nightly backup is doing.
type Status struct {
	// Enabled says that the daily backup is set up. Until then, automatic ones are made.
	Enabled   bool
	Recipient string
	Keep      int
	// Unproven says that the admin may not hold the key that a restore has brought.
	Unproven bool
	// Pending says that a backup is running or about to.
	Pending     bool
	LastSuccess time.Time
	// LastFile names what the last success wrote.
	LastFile string
	// OnOtherDisk says that the last backup would outlive the database's disk.
	// An automatic one never does, as its key lies there.
	OnOtherDisk bool
	// Failing says that the last try failed, and Cause why.
	Failing bool
	Cause   i18n.Message
}

// Status reads one row, so every page may ask.
func (s *Service) Status() (Status, error) {
	p, err := loadPlan(s.DB)
	isDamaged := s.DB.Damage() != nil
	enabled := p.kind() == Daily
	firstIsDue := enabled && p.LastTry.IsZero()
	return Status{
		Enabled: enabled, Recipient: p.Recipient, Keep: p.Keep, Unproven: enabled && p.Unproven,
		Pending:     firstIsDue || s.schedule.running.Load(),
		LastSuccess: p.LastSuccess, LastFile: p.Last.Name,
		OnOtherDisk: p.Last.OnOtherDisk,
		Failing:     !p.Cause.IsZero() || isDamaged, Cause: p.Cause,
	}, err
}

// Trouble says whether the nightly backup is failing, and since when.
func (s *Service) Trouble(q db.Querier) (notice.Trouble, error) {
	if damage := s.DB.Damage(); damage != nil {
		return notice.Trouble{Count: 1, Since: damage.Since}, nil
	}
	p, err := loadPlan(q)
	if err != nil || p.Cause.IsZero() {
		return notice.Trouble{}, err
	}
	return notice.Trouble{Count: 1, Since: p.FailingSince}, nil
}

// parseKeep reads how many days' daily backups to keep.
func parseKeep(raw string) (int, error) {
	keep, ok := input.Whole(raw)
	if !ok || keep < 1 || keep > maxKeep {
		return 0, fault.Field("anzahl", "backup.bad_keep", strconv.Itoa(maxKeep))
	}
	return keep, nil
}

// SetKeep changes how many days' daily backups are kept, from the next one on.
func (s *Service) SetKeep(actor, rawKeep string) error {
	keep, err := parseKeep(rawKeep)
	if err != nil {
		return err
	}
	return s.changePlan(actor, actionKeep, strconv.Itoa(keep), func(p *plan) { p.Keep = keep })
}

// StopDaily returns to the automatic backups. The daily ones' files stay.
func (s *Service) StopDaily(actor string) error {
	return s.changePlan(actor, actionDailyOff, "", func(p *plan) {
		p.Recipient, p.Last = "", stored{}
		p.clearFailure()
	})
}

func (s *Service) changePlan(actor string, action audit.Action, subject string, change func(*plan)) error {
	return s.DB.Write(func(tx *db.Tx) error {
		p, err := loadPlan(tx)
		if err != nil {
			return err
		}
		change(&p)
		if err := p.save(tx); err != nil {
			return err
		}
		tx.AfterCommit(s.lane.Wake)
		return audit.Record(tx, actor, action, subject)
	})
}

// carryOverPlan keeps the nightly backup as it is here through a restore. Only
// where nobody has set up the daily one does the backup's choice apply. What
// the backup says of its own last success is never true here.
func carryOverPlan(here db.Querier, restored *db.Tx) error {
	p, err := loadPlan(here)
	if err != nil {
		return err
	}
	theirs, err := loadPlan(restored)
	if err != nil {
		return err
	}
	if p.Keep == 0 && theirs.kind() == Daily {
		p.Recipient, p.Keep, p.Unproven = theirs.Recipient, theirs.Keep, theirs.Unproven
		p.LastTry = time.Time{}
	}
	return p.save(restored)
}

// noteProof notes whether the secret that has opened a backup is the key of its daily
// backup. Someone who reaches for another secret may well have lost the sheet.
func (u *Unpacked) noteProof(restored *db.Tx) error {
	p, err := loadPlan(restored)
	if err != nil {
		return err
	}
	p.Unproven = !u.secret.fits(p.Recipient)
	return p.save(restored)
}
