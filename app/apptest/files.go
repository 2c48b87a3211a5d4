package apptest

import (
	"io/fs"
	"os"
	"strings"
)

// DataFiles returns the content of every file in the data folder, by its path.
func (w *World) DataFiles() map[string]string {
	w.T.Helper()
	files, folder := map[string]string{}, os.DirFS(w.Flags.Data)
	w.Check(fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(folder, path)
		files[path] = string(content)
		return err
	}))
	return files
}

// DataHolds reports whether a text stands in any file of the data folder.
func (w *World) DataHolds(text string) bool {
	w.T.Helper()
	for _, content := range w.DataFiles() {
		if strings.Contains(content, text) {
			return true
		}
	}
	return false
}
