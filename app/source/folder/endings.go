package folder

import (
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unique"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/input"
)

const (
	maxEndings = 50
	// maxEndingLength is not in the pattern, where counting letters would take half a megabyte.
	maxEndingLength = 32
	// maxNoted bounds what is stored of a folder with files of very many endings.
	maxNoted = 200
	// namedEndings is how many of the other files' endings the card names.
	namedEndings = 5
)

var (
	typedEnding = regexp.MustCompile(`^[\pL\d_+-]+(\.[\pL\d_+-]+)?$`)
	// What follows a dot may be part of a name, as in "Brief Dr.Schneider", and a folder names no files.
	nameableEnding = regexp.MustCompile(`^[a-z0-9]{1,4}$`)
)

// parseEndings takes PDF, .pdf and *.pdf alike, also several in one text.
func parseEndings(typed []string) (endings []string, _ error) {
	for _, text := range input.List(strings.Join(typed, " ")) {
		ending := strings.TrimLeft(input.Fold(input.Unquote(text)), "*.")
		switch {
		case len(ending) > maxEndingLength, !typedEnding.MatchString(ending):
			return nil, fault.Field("endungen", "folder.bad_ending", input.Excerpt(text))
		case isLitter("scan." + ending):
			return nil, fault.Field("endungen", "folder.litter_ending", ending)
		case slices.Contains(endings, ending):
		case len(endings) == maxEndings:
			return nil, fault.Field("endungen", "folder.too_many_endings", strconv.Itoa(maxEndings))
		default:
			endings = append(endings, ending)
		}
	}
	return endings, nil
}

func hasEnding(name string, endings []string) bool {
	if len(endings) == 0 {
		return true
	}
	name = input.Fold(name)
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, "."+ending) })
}

// countEnding notes a counted file under the longest ending that any source selects by. Other short endings are
// noted too, so that a source which is added later finds them counted. It returns the ending, if it has noted one.
func (w *walk) countEnding(name string) string {
	name = input.Fold(name)
	var longest string
	for _, ending := range w.known {
		if len(ending) > len(longest) && strings.HasSuffix(name, "."+ending) {
			longest = ending
		}
	}
	if longest == "" {
		longest = strings.TrimPrefix(filepath.Ext(name), ".")
		if !nameableEnding.MatchString(longest) || len(w.byEnding) >= maxNoted && w.byEnding[longest] == 0 {
			return ""
		}
	}
	longest = unique.Make(longest).Value() // not a part of the name, which would stay in memory with it
	w.byEnding[longest]++
	return longest
}

// otherFiles counts the files that do not count, by their endings. "" stands for those that cannot be named.
type otherFiles map[string]int

func (o otherFiles) add(name string) {
	ending := strings.ToLower(strings.TrimPrefix(filepath.Ext(name), "."))
	if !nameableEnding.MatchString(ending) || len(o) >= maxEndings && o[ending] == 0 {
		ending = ""
	}
	o[strings.Clone(ending)]++
}

func (o otherFiles) note() i18n.Message {
	commonestFirst := slices.SortedFunc(maps.Keys(o), func(a, b string) int {
		return cmp.Or(cmp.Compare(o[b], o[a]), cmp.Compare(a, b))
	})
	var total int
	var named []string
	for _, ending := range commonestFirst {
		total += o[ending]
		if ending != "" && len(named) < namedEndings {
			named = append(named, "."+ending)
		}
	}
	if len(named) == 0 {
		return i18n.M("folder.others_unnamed", strconv.Itoa(total))
	}
	if len(named) < len(o) {
		named = append(named, "…")
	}
	return i18n.M("folder.others", strconv.Itoa(total), strings.Join(named, ", "))
}
