package approval

import (
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
)

// PrivateFolder is a folder that one account alone may count. It is no line of the list.
type PrivateFolder struct {
	ID           db.ID
	Owner, Place string
}

const privateQuery = `SELECT f.id, name, place FROM private_folders f JOIN users ON users.id = user_id`

func (f *PrivateFolder) fields() []any { return []any{&f.ID, &f.Owner, &f.Place} }

// For returns what an account may use: the list, and the folders that are approved for it alone.
func (l *List) For(q db.Querier, owner db.ID) (Lines, error) {
	lines, err := l.Read(q)
	if err != nil || !l.folders {
		return lines, err
	}
	own, err := db.All(q, func(line *Line) []any { return []any{&line.Place} },
		`SELECT place FROM private_folders WHERE user_id = ? ORDER BY id`, owner)
	for _, folder := range own {
		lines = lines.with(folder)
	}
	return lines, err
}

// PrivateFolders returns everyone's, by owner.
func (l *List) PrivateFolders() ([]PrivateFolder, error) {
	return db.All(l.db, (*PrivateFolder).fields, privateQuery+` ORDER BY folded_name, place`)
}

func (l *List) approvePrivately(tx *db.Tx, admin string, owner account.User, folder string) error {
	count, err := db.Value[int](tx, `SELECT count(*) FROM private_folders WHERE user_id = ?`, owner.ID)
	if err != nil {
		return err
	}
	if count >= maxLines {
		return errFull
	}
	if err := tx.Exec(`INSERT INTO private_folders (user_id, place) VALUES (?, ?)`, owner.ID, folder); err != nil {
		return err
	}
	if err := audit.Record(tx, admin, l.added, owner.Name+": "+folder); err != nil {
		return err
	}
	return l.Review(tx)
}

// RemovePrivateFolder ends a folder's approval for its one account.
func (l *List) RemovePrivateFolder(admin string, id db.ID) error {
	return l.db.Write(func(tx *db.Tx) error {
		folder, err := db.One(tx, (*PrivateFolder).fields, privateQuery+` WHERE f.id = ?`, id)
		if err != nil {
			return err
		}
		if err := tx.Exec(`DELETE FROM private_folders WHERE id = ?`, id); err != nil {
			return err
		}
		if err := audit.Record(tx, admin, l.removed, folder.Owner+": "+folder.Place); err != nil {
			return err
		}
		return l.Review(tx)
	})
}
