package approval

import (
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/base/version"
	"zaehlwerk/app/transport/outbound"
)

// Line approves a place: an origin, or a folder with all below it.
type Line struct {
	Place string
	// Kinds are the kinds of receiver that may send more than the signed POST.
	Kinds []string
}

func (l Line) String() string { return strings.Join(append([]string{l.Place}, l.Kinds...), " ") }

// IsFolder reports whether the place is a folder, and so no origin.
func (l Line) IsFolder() bool { return filepath.IsAbs(l.Place) }

func (l Line) covers(need Line) bool {
	samePlace := l.Place == need.Place
	if l.IsFolder() && need.IsFolder() {
		below, err := filepath.Rel(l.Place, need.Place)
		samePlace = err == nil && filepath.IsLocal(below)
	}
	lacked := func(kind string) bool { return !slices.Contains(l.Kinds, kind) }
	return samePlace && !slices.ContainsFunc(need.Kinds, lacked)
}

func (l Line) sameKinds(other Line) bool { return slices.Equal(l.Kinds, other.Kinds) }

// Lines is a whole list.
type Lines []Line

// Covering returns the line that allows need. Of nested folders it is the widest.
func (lines Lines) Covering(need Line) (line Line, ok bool) {
	for _, candidate := range lines {
		if candidate.covers(need) && (!ok || len(candidate.Place) < len(line.Place)) {
			line, ok = candidate, true
		}
	}
	return line, ok
}

// Strings spells the list, a line each.
func (lines Lines) Strings() []string {
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = line.String()
	}
	return texts
}

// Version changes whenever the list does.
func (lines Lines) Version() version.Mark { return version.Of(lines.Strings()) }

// with returns the list with one more line, merged into one for the same place.
func (lines Lines) with(line Line) Lines {
	at := slices.IndexFunc(lines, func(l Line) bool { return l.Place == line.Place })
	lines = slices.Clone(lines)
	if at < 0 {
		at, lines = len(lines), append(lines, Line{Place: line.Place})
	}
	lines[at].Kinds = slices.Compact(slices.Sorted(slices.Values(slices.Concat(lines[at].Kinds, line.Kinds))))
	return lines
}

// ParseFolder reads a folder's absolute path.
func ParseFolder(field, raw string) (string, error) {
	path, err := input.Verbatim(field, input.Unquote(raw), outbound.MaxAddress)
	if err == nil && !filepath.IsAbs(path) {
		err = fault.Field(field, "approval.relative_folder")
	}
	path = filepath.Clean(path)
	if err == nil && path != raw {
		return ParseFolder(field, path) // a dropped slash may have laid bare a space
	}
	return path, err
}

// credentials finds where an address may hold a password or a token.
var credentials = regexp.MustCompile(`(\w+://)?\S*(@)|(\?)\S*`)

// quote is what an error may repeat of a line.
func quote(text string) string { return input.Excerpt(credentials.ReplaceAllString(text, "$1$3…$2")) }

// parse reads the list as typed. Its error names the first bad line.
func (l *List) parse(texts []string) (Lines, error) {
	var lines Lines
	for i, text := range texts {
		text = input.Unquote(text)
		if text == "" {
			continue
		}
		line, err := l.parseLine(text)
		if err != nil {
			message := i18n.M("approval.bad_line", strconv.Itoa(i+1), quote(text))
			return nil, fault.At(l.Field, message.Then(fault.Of(err).Message))
		}
		lines = lines.with(line)
		if len(lines) > maxLines {
			return nil, errFull
		}
	}
	return lines, nil
}

// These find a second place on a line, which would otherwise pass for part of the first one's path.
var (
	nextAddress = regexp.MustCompile(`\b/?[,;](\w+://)`)
	nextFolder  = regexp.MustCompile(`[\s,;]/[^\s/]`)
)

var errTwoPlaces = fault.Field("", "approval.two_places")

func (l *List) parseLine(text string) (Line, error) {
	if l.folders && !strings.Contains(text, "://") {
		return parseFolderLine(text)
	}
	words := strings.Fields(nextAddress.ReplaceAllString(text, " $1"))
	address, _, _ := strings.Cut(strings.TrimRight(words[0], ",;"), "#") // pasted from a browser
	parsed, err := outbound.ParseAddress("", cmp.Or(address, text))
	if err != nil {
		return Line{}, err
	}
	if l.folders && !parsed.Origin.IsHTTP() {
		return Line{}, fault.Field("", "address.http_only")
	}
	line := Line{Place: parsed.Origin.String()}
	for _, word := range input.List(strings.Join(words[1:], " ")) {
		kind := input.Fold(word)
		needsNaming, known := l.kinds[kind]
		switch {
		case !known && (l.folders || strings.Contains(word, "://")):
			return Line{}, errTwoPlaces
		case !known:
			return Line{}, fault.Field("", "approval.unknown_word", quote(word), strings.Join(l.namedKinds(), ", "))
		case needsNaming:
			line.Kinds = append(line.Kinds, kind)
		}
	}
	return line, l.home.Admit("", parsed.Origin)
}

func parseFolderLine(text string) (Line, error) {
	if !filepath.IsAbs(text) { // it may as well be meant as an address
		return Line{}, fault.Field("", "approval.neither")
	}
	folder, err := ParseFolder("", text)
	if nextFolder.MatchString(folder) {
		return Line{}, errTwoPlaces
	}
	return Line{Place: folder}, err
}

func (l *List) namedKinds() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(l.kinds)), func(kind string) bool { return !l.kinds[kind] })
}
