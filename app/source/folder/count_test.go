package folder

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"zaehlwerk/app/base/fault"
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

func wantFiles(t *testing.T, approved, path string, want int64) tally {
	t.Helper()
	found, err := count(t.Context(), approved, path, nil)
	must(t, err)
	if got := int64(len(found.files.Names)); got != want {
		t.Fatalf("got %d files, want %d", got, want)
	}
	return found
}

func wantFault(t *testing.T, err error, key string) {
	t.Helper()
	if err == nil || fault.Of(err).Message.Key != key {
		t.Fatalf("got %v, want %s", err, key)
	}
}

func TestLitterDoesNotCount(t *testing.T) {
	for maker, names := range map[string][]string{
		"Synology": {"@eaDir/a.pdf/x.jpg", "#recycle/a.pdf", "#snapshot/GMT+01/a.pdf", "a.pdf@SynoEAStream"},
		"QNAP":     {"@Recently-Snapshot/GMT+01_2027-01-04_0100/Brief.pdf", "@Recycle/a.pdf", ".@__thumb/a.jpg"},
		"macOS":    {"Icon\r", "Icon\uf00d", ".DS_Store", "._a.pdf", "__MACOSX/a.pdf", ".Trashes/501/a.pdf"},
		"Windows":  {"Thumbs.db", "Ärztin/DESKTOP.INI", "$RECYCLE.BIN/a.pdf", "a.pdf:Zone.Identifier", "~$a.docx"},
		"Samba":    {".recycle/anna/a.pdf", "@GMT-2027.01.04-01.00.00/a.pdf", "a.pdf:AFP_AfpInfo"},
		"Netatalk": {".AppleDouble/a.pdf", "Network Trash Folder/a.pdf", "Temporary Items/a.pdf", ":2eDS_Store"},
		"sync":     {".stfolder/x", "~syncthing~a.pdf.tmp", "a.pdf.!sync", "sync.ffs_db", ".dropbox.cache/a.pdf"},
		"Linux":    {"lost+found/#12", "aquota.user", ".Trash-1000/files/a.pdf", "a.txt~"},
		"uploads":  {"a.pdf.part", "A.TMP", "a.pdf.crdownload", "a.pdf.filepart"},
	} {
		t.Run(maker, func(t *testing.T) {
			dir := t.TempDir()
			touch(t, dir, names...)
			wantFiles(t, dir, dir, 0)
		})
	}
}

func TestWhatOnlyLooksLikeLitterCounts(t *testing.T) {
	dir := t.TempDir()
	touch(t, dir, "@Steuer/a.pdf", "#erledigt/b.PDF", "no extension", "part.pdf", "a.tmp.pdf", "Icon", "~Brief.pdf")
	touch(t, dir, "@eaDir/a.pdf")
	must(t, syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600))
	found := wantFiles(t, dir, dir, 7)
	if len(found.watch) != 3 {
		t.Errorf("watches %v, want the folder, @Steuer and #erledigt", found.watch)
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
	_, err := count(t.Context(), approved, filepath.Join(scans, "folder"), nil)
	wantFault(t, err, "folder.unreadable")
}

func TestWhatIsNoFolderIsAnError(t *testing.T) {
	dir := t.TempDir()
	touch(t, dir, "file", "deep/"+strings.Repeat("d/", maxDepth+1)+"file")
	must(t, syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600))
	for name, key := range map[string]string{
		"gone": "folder.missing", "file": "folder.unreadable", "pipe": "folder.unreadable", "deep": "folder.too_deep",
	} {
		path := filepath.Join(dir, name)
		for _, approved := range []string{dir, path} {
			_, err := count(t.Context(), approved, path, nil)
			wantFault(t, err, key)
		}
	}
}

// failingWalk fails the first times that it opens the subfolder "b". Permissions would not stop a test run by root.
func failingWalk(t *testing.T, times int, cause error) walk {
	t.Helper()
	dir := t.TempDir()
	touch(t, dir, "a/1.pdf", "b/2.pdf", "c/3.pdf")
	root, err := os.OpenRoot(dir)
	must(t, err)
	t.Cleanup(func() { must(t, root.Close()) })
	return walk{root: root, open: func(name string) (*os.File, error) {
		if name != asFolder("b") || times == 0 {
			return root.Open(name)
		}
		times--
		return nil, &fs.PathError{Op: "openat", Path: name, Err: cause}
	}}
}

func TestAnUnreadableSubfolderIsNamed(t *testing.T) {
	for cause, key := range map[error]string{syscall.EACCES: "folder.denied", syscall.EIO: "folder.unreadable"} {
		w := failingWalk(t, 1, cause)
		_, err := countSteadily(t.Context(), w, ".")
		wantFault(t, err, key)
		if want := filepath.Join(w.root.Name(), "b"); !strings.Contains(err.Error(), want) {
			t.Errorf("%q does not name %s", err, want)
		}
	}
}

func TestASubfolderThatVanishesHasTheFolderCountedAgain(t *testing.T) {
	found, err := countSteadily(t.Context(), failingWalk(t, maxCounts-1, syscall.ENOENT), ".")
	must(t, err)
	if got := int64(len(found.files.Names)); got != 3 {
		t.Errorf("got %d files, want 3", got)
	}
	_, err = countSteadily(t.Context(), failingWalk(t, maxCounts, syscall.ENOENT), ".")
	wantFault(t, err, "folder.restless")
}

func TestTooManyEntriesAreRefused(t *testing.T) {
	w := failingWalk(t, 0, nil)
	w.entries = maxEntries - 6
	_, err := countSteadily(t.Context(), w, ".")
	must(t, err)
	w.entries++
	_, err = countSteadily(t.Context(), w, ".")
	wantFault(t, err, "folder.too_many")
}

func TestACountEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	dir := t.TempDir()
	_, err := count(ctx, dir, dir, nil)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// longPaths makes folders whose paths have 3.6 KB.
func longPaths(t testing.TB, folders int) (dir string) {
	t.Helper()
	dir = t.TempDir()
	parent := filepath.Join(dir, strings.Repeat(strings.Repeat("d", 239)+"/", 15))
	must(t, os.MkdirAll(parent, 0o700))
	for i := range folders {
		must(t, os.Mkdir(filepath.Join(parent, strconv.Itoa(i)), 0o700))
	}
	return dir
}

func TestOnlySoManyLongPathsAreKept(t *testing.T) {
	dir := longPaths(t, 200)
	kept := len(strings.Join(wantFiles(t, dir, dir, 0).watch, ""))
	if limit := maxWatchedBytes + 4096; kept > limit {
		t.Errorf("keeps %d bytes of paths, want at most %d", kept, limit)
	}
}

func BenchmarkCount10000Files(b *testing.B) {
	dir := b.TempDir()
	for i := range 10_000 {
		touch(b, dir, strconv.Itoa(i%100)+"/"+strconv.Itoa(i)+".pdf")
	}
	for b.Loop() {
		_, err := count(b.Context(), dir, dir, nil)
		must(b, err)
	}
}

// Run it alone: what the process has taken from the system never shrinks.
func BenchmarkCount30000FoldersWithLongPaths(b *testing.B) {
	dir := longPaths(b, 30_000)
	for b.Loop() {
		_, err := count(b.Context(), dir, dir, nil)
		must(b, err)
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys)/(1<<20), "peak-MiB")
}
