package attempt

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"zaehlwerk/app/transport/outbound"
)

const (
	blank = "…"
	// A piece of a path that is shorter than minPiece guards nothing, and would turn up in every reply by chance.
	minPiece = 5
)

// Blank takes an address's path and query out of the reply and the cause. They
// are often a credential, and the other side likes to quote them.
func (a *Attempt) Blank(path string) {
	if a.Reply == "" && (a.OK() || a.Status == 0) {
		return
	}
	pieces := piecesOf(path)
	wasCut := len(a.Reply) == outbound.KeptReply
	a.Reply = without(a.Reply, pieces)
	if wasCut {
		a.Reply = withoutCutPiece(a.Reply, pieces)
	}
	a.Cause.Args = slices.Clone(a.Cause.Args)
	for i, arg := range a.Cause.Args {
		if target, err := url.Parse(arg); err == nil && target.Host != "" { // where a redirect points
			origin := target.Scheme + "://" + target.Host
			a.Cause.Args[i] = origin + without(strings.TrimPrefix(arg, origin), pieces)
		}
	}
}

// piecesOf lists the whole path, its segments and its query's parts, escaped and not, longest first.
func piecesOf(path string) []string {
	pieces := strings.FieldsFunc(path, func(r rune) bool { return strings.ContainsRune("/?&=", r) })
	pieces = append(pieces, strings.TrimPrefix(path, "/"))
	for _, piece := range pieces {
		if plain, err := url.PathUnescape(piece); err == nil && plain != piece {
			pieces = append(pieces, plain, url.QueryEscape(piece))
		}
	}
	slices.SortStableFunc(pieces, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return slices.DeleteFunc(pieces, func(piece string) bool { return len(piece) < minPiece })
}

func without(text string, pieces []string) string {
	for _, piece := range pieces {
		text = strings.ReplaceAll(text, piece, blank)
	}
	return text
}

// withoutCutPiece blanks the start of a piece at the end of a reply that was cut off.
func withoutCutPiece(text string, pieces []string) string {
	for _, piece := range pieces {
		for n := len(piece); n >= minPiece; n-- {
			if rest, found := strings.CutSuffix(text, piece[:n]); found {
				return rest + blank
			}
		}
	}
	return text
}
