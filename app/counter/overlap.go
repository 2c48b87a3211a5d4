package counter

import "zaehlwerk/app/base/db"

// FolderAround returns the source of the same account that counts a source's files in its place, or "".
func FolderAround(q db.Querier, at Origin) (string, error) {
	inner, err := loadShare(q, at)
	if err != nil || inner.folder == "" {
		return "", err
	}
	return otherFolder(q, at, func(other storedShare) bool {
		isEarlier := db.ParseID(other.Source) < db.ParseID(at.Source)
		return other.folder.holds(inner.folder) && (isEarlier || other.folder != inner.folder)
	})
}

// NewOverlap returns a source of the same account whose folder is, holds or lies
// in the given one, or "". It finds none if the source has that folder already.
func NewOverlap(q db.Querier, at Origin, folder Folder) (string, error) {
	own, err := loadShare(q, at)
	if err != nil || folder == "" || own.folder == folder {
		return "", err
	}
	return otherFolder(q, at, func(other storedShare) bool {
		return other.folder.holds(folder) || folder.holds(other.folder)
	})
}

func otherFolder(q db.Querier, at Origin, matches func(storedShare) bool) (string, error) {
	others, err := db.All(q, (*storedShare).fields, `SELECT `+shareColumns+` FROM shares
		WHERE user_id = ? AND source != ? AND folder != '' ORDER BY length(folder)`, at.Owner, at.Source)
	for _, other := range others {
		if matches(other) {
			return other.Source, nil
		}
	}
	return "", err
}
