//go:build e2e

package install

import (
	"debug/elf"
	"path/filepath"
	"testing"

	"zaehlwerk/e2e/harness"
)

// unpackArchive returns the folder with the archive's files.
func unpackArchive(t *testing.T) string {
	t.Helper()
	folder := t.TempDir()
	harness.Output(t, folder, "tar", "-xzf", inDist("zaehlwerk_1.2.3_linux_amd64.tar.gz"), "--strip-components=1")
	return folder
}

func TestTheArchiveHoldsAStaticBinaryThatDelivers(t *testing.T) {
	harness.Output(t, inDist(""), "sha256sum", "--check", "SHA256SUMS")
	folder := unpackArchive(t)
	program, err := elf.Open(filepath.Join(folder, "zaehlwerk"))
	harness.Check(t, err)
	if program.Section(".interp") != nil {
		t.Error("the binary is not static")
	}
	harness.Check(t, program.Close())

	zaehlwerk := "cd " + folder + " && exec env -i ./zaehlwerk"
	equal(t, "version", sh(t, zaehlwerk+" version"), "zaehlwerk 1.2.3")
	background(t, zaehlwerk+" serve").WaitFor("is running")
	deliver(t, zaehlwerk)
}
