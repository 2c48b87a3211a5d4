package counter

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"zaehlwerk/app/base/db"
)

// Folder says which folder's files a source counts, and in which number.
type Folder string

// FolderAt names a folder by its path, with all links resolved. skipped is how many names in that path are
// those of folders which a count skips, such as hidden ones. So /scans does not hold /scans/.trash/2026.
func FolderAt(realPath string, skipped int, counts Name) Folder {
	return Folder(fmt.Sprintf("%s:%d:%s/", counts, skipped, strings.TrimSuffix(path.Clean(realPath), "/")))
}

func (f Folder) holds(other Folder) bool {
	return f != "" && strings.HasPrefix(string(other), string(f))
}

func (f Folder) countsIn() Name {
	name, _, _ := strings.Cut(string(f), ":")
	return Name(name)
}

// Files says which of a folder's files a source counts. The zero value is all of them.
type Files struct {
	// Endings are those that it selects, or none for all.
	Endings []string `json:"endings,omitempty"`
	// ByEnding counts the selected files by their longest ending among [FolderEndings]. It may leave out any others.
	ByEnding map[string]int64 `json:"byEnding,omitempty"`
}

func (f Files) selects(ending string) bool {
	return len(f.Endings) == 0 ||
		slices.ContainsFunc(f.Endings, func(own string) bool { return strings.HasSuffix("."+ending, "."+own) })
}

// storedFiles is [Files] as JSON, and empty for its zero value.
type storedFiles string

func (f Files) stored() storedFiles {
	if len(f.Endings) == 0 && len(f.ByEnding) == 0 {
		return ""
	}
	text, _ := json.Marshal(f) //nolint:errchkjson // texts and numbers always encode
	return storedFiles(text)
}

func (text storedFiles) parse() (f Files) {
	_ = json.Unmarshal([]byte(text), &f) // an empty text is the zero value
	return f
}

// FolderEndings returns the endings that any folder of any account selects.
func FolderEndings(q db.Querier) ([]string, error) {
	return db.All(q, db.Column[string],
		`SELECT DISTINCT ending.value FROM reports, json_each(nullif(files, ''), '$.endings') ending`)
}

// foldersAround returns the sources that come first in counting this one's files: those
// of the folders around it, and earlier ones of the same folder.
func (v view) foldersAround(source storedSource) (around []storedSource) {
	earlier := true
	for _, other := range v.sources {
		switch {
		case other.SourceRef == source.SourceRef:
			earlier = false
		case other.folder.holds(source.folder) && (earlier || other.folder != source.folder):
			around = append(around, other)
		}
	}
	return around
}

// outsideOtherFolders returns a source's plain counts, less the files that a folder around it selects.
func (v view) outsideOtherFolders(source storedSource) Numbers {
	around := v.foldersAround(source)
	if len(around) == 0 {
		return source.plain
	}
	left, counted := source.plain, source.files.parse().ByEnding
	for _, outer := range around {
		files := outer.files.parse()
		if len(files.Endings) == 0 {
			return Numbers{}
		}
		for ending, count := range counted {
			if files.selects(ending) {
				*left.At(source.folder.countsIn()) -= count
				delete(counted, ending)
			}
		}
	}
	return left
}

// FolderAround returns the source of the same account that counts all of a source's files in its place, or "".
func FolderAround(q db.Querier, at SourceRef) (string, error) {
	inner, err := loadSource(q, at)
	if err != nil || inner.folder == "" {
		return "", err
	}
	return otherFolder(q, at, func(other storedSource) bool {
		both := view{sources: []storedSource{other, inner}}
		if db.ParseID(other.Source) > db.ParseID(at.Source) {
			slices.Reverse(both.sources)
		}
		return len(both.foldersAround(inner)) > 0 && both.outsideOtherFolders(inner).IsZero()
	})
}

// NewOverlap returns a source of the same account whose folder is, holds or lies
// in the given one, or "". It finds none if the source has that folder already.
func NewOverlap(q db.Querier, at SourceRef, folder Folder) (string, error) {
	own, err := loadSource(q, at)
	if err != nil || folder == "" || own.folder == folder {
		return "", err
	}
	return otherFolder(q, at, func(other storedSource) bool {
		return other.folder.holds(folder) || folder.holds(other.folder)
	})
}

func otherFolder(q db.Querier, at SourceRef, matches func(storedSource) bool) (string, error) {
	others, err := sourcesWhere(q, `user_id = ? AND source != ? AND folder != '' ORDER BY length(folder)`,
		at.Owner, at.Source)
	for _, other := range others {
		if matches(other) {
			return other.Source, nil
		}
	}
	return "", err
}
