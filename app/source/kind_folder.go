package source

import (
	"cmp"
	"context"

	"zaehlwerk/app/approval"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/input"
	"zaehlwerk/app/source/folder"
)

// Folder is the kind that counts the files in a folder.
const Folder = "ordner"

type folderKind struct{}

func (folderKind) Locate(draft Draft, s Settings) (_ Settings, place string, err error) {
	if s.Path, err = approval.ParseFolder("pfad", input.Or(draft.Path, s.Path)); err != nil {
		return s, "", err
	}
	name := cmp.Or(input.Trim(input.Or(draft.Counter, string(s.Counter))), string(counter.NewMail))
	s.Counter, err = input.Choice("zaehler", name, counter.Names...)
	return s, s.Path, err
}

func (folderKind) Read(ctx context.Context, job Job) (Reading, error) {
	tally, err := folder.Count(ctx, job.Approved, job.Settings.Path, job.Memo)
	reading := Reading{Memo: tally.FileSystem, Watch: tally.Folders}
	*reading.Numbers.At(job.Settings.Counter) = tally.Files
	return reading, err
}
