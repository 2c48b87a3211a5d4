package source

import (
	"cmp"
	"context"

	"zaehlwerk/app/base/input"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/approval"
	"zaehlwerk/app/source/folder"
)

// Folder is the kind that counts the files in a folder.
const Folder = "ordner"

var folderKind = kind{fields: []string{"pfad", "zaehler"}, locate: locateFolder, read: readFolder}

func locateFolder(draft Draft, s Settings) (_ Settings, place string, err error) {
	if s.Path, err = approval.ParseFolder("pfad", input.Or(draft.Path, s.Path)); err != nil {
		return s, "", err
	}
	name := cmp.Or(input.Trim(input.Or(draft.Counter, string(s.Counter))), string(counter.NewMail))
	s.Counter, err = input.Choice("zaehler", name, counter.Names...)
	return s, s.Path, err
}

func readFolder(ctx context.Context, j job) (reading, error) {
	tally, err := folder.Count(ctx, j.approved, j.Path, j.last.memo)
	found := reading{memo: tally.FileSystem, watch: tally.Folders}
	*found.numbers.At(j.Counter) = tally.Files
	return found, err
}
