package vault_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/vault"
)

func TestAKeyFileSurvivesAnEditor(t *testing.T) {
	key, err := vault.NewKey()
	Equal(t, "error", err, nil)
	clean := string(key.Text())
	utf16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(clean)
		Equal(t, "encoding", err, nil)
		return text
	}
	for name, saved := range map[string]string{
		"UTF-8 with a mark":            "\ufeff" + clean,
		"UTF-16, as PowerShell writes": utf16(unicode.LittleEndian),
		"UTF-16, big-endian":           utf16(unicode.BigEndian),
		"CRLF and spaces":              strings.ReplaceAll(clean, "\n", " \r\n\r\n\t"),
		"no last line end":             strings.TrimSpace(clean),
	} {
		path := filepath.Join(t.TempDir(), "key.txt")
		Equal(t, "writing", os.WriteFile(path, []byte(saved), 0o600), nil)
		read, err := vault.ReadKey(path)
		Equal(t, name, err, nil)
		Equal(t, name, string(read.Text()), clean)
	}
}
