package maintenance

import "zaehlwerk/app/db"

// CarryOver gives a database that is being restored the mode in force here.
// The mode belongs to the machine: a backup made during maintenance must not
// put a new one to rest.
func (m *Mode) CarryOver(restored *db.Tx) error {
	since, err := m.Since()
	if err != nil {
		return err
	}
	return db.SetState(restored, stateName, since)
}
