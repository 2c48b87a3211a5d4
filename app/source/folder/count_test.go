package folder_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/source/folder"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func touch(t testing.TB, dir string, names ...string) {
	t.Helper()
	for _, name := range names {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, nil, 0o600))
	}
}

func wantFiles(t *testing.T, approved, path string, want int64) folder.Tally {
	t.Helper()
	tally, err := folder.Count(t.Context(), approved, path, "")
	if err != nil || tally.Files != want {
		t.Fatalf("got %d files and %v, want %d", tally.Files, err, want)
	}
	return tally
}

func wantFault(t *testing.T, approved, path, fileSystem, key string) {
	t.Helper()
	if _, err := folder.Count(t.Context(), approved, path, fileSystem); err == nil || fault.Of(err).Message.Key != key {
		t.Errorf("%s: got %v, want %s", path, err, key)
	}
}

func TestLitterDoesNotCount(t *testing.T) {
	dir := t.TempDir()
	touch(t, dir, "a.pdf", "Ärztin/2027/b.PDF", "no extension", "part.pdf", "a.tmp.pdf")
	touch(t, dir, ".DS_Store", "._a.pdf", ".sync/c.pdf", "c.pdf.part", "D.TMP", "~$brief.docx", "Thumbs.db", "Ärztin/DESKTOP.INI", "@eaDir/a.pdf/x.jpg", "#recycle/e.pdf")
	must(t, syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600))
	if tally := wantFiles(t, dir, dir, 5); len(tally.Folders) != 3 {
		t.Errorf("looked into %v", tally.Folders)
	}
}

func TestLinksStayInsideTheApprovedFolder(t *testing.T) {
	top := t.TempDir()
	touch(t, top, "secret/a.pdf", "approved/archive/b.pdf", "approved/scans/c.pdf")
	approved := filepath.Join(top, "approved")
	scans := filepath.Join(approved, "scans")
	for name, target := range map[string]string{
		"inside": "../archive/b.pdf", "out": "../../secret/a.pdf", "absolute": filepath.Join(top, "secret/a.pdf"),
		"folder": "../../secret", "loop": ".", "broken": "nowhere",
	} {
		must(t, os.Symlink(target, filepath.Join(scans, name)))
	}
	wantFiles(t, approved, scans, 2)
	wantFiles(t, scans, scans, 1)
	wantFault(t, approved, filepath.Join(scans, "folder"), "", "folder.unreadable")
}

func TestWhatIsNoFolderIsAnError(t *testing.T) {
	dir := t.TempDir()
	touch(t, dir, "file", "deep/"+strings.Repeat("d/", 33)+"file")
	must(t, syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600))
	for name, key := range map[string]string{"gone": "folder.missing", "file": "folder.unreadable", "pipe": "folder.unreadable", "deep": "folder.too_deep"} {
		path := filepath.Join(dir, name)
		wantFault(t, dir, path, "", key)
		wantFault(t, path, path, "", key)
	}
}

func TestOnlyAnEmptyFolderOnAnotherFileSystemIsUnmounted(t *testing.T) {
	const smb = "fe534d42"
	dir := t.TempDir()
	_, err := folder.Count(t.Context(), dir, dir, wantFiles(t, dir, dir, 0).FileSystem)
	must(t, err)
	wantFault(t, dir, dir, smb, "folder.unmounted")
	touch(t, dir, "a.pdf")
	_, err = folder.Count(t.Context(), dir, dir, smb)
	must(t, err)
}

func TestACountEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	dir := t.TempDir()
	if _, err := folder.Count(ctx, dir, dir, ""); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkCount10000Files(b *testing.B) {
	dir := b.TempDir()
	for i := range 10_000 {
		touch(b, dir, strconv.Itoa(i%100)+"/"+strconv.Itoa(i)+".pdf")
	}
	for b.Loop() {
		_, err := folder.Count(b.Context(), dir, dir, "")
		must(b, err)
	}
}
