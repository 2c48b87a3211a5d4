package vault_test

import (
	"strings"
	"testing"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/vault"
)

func TestAKeyFileSurvivesAnEditor(t *testing.T) {
	key, err := vault.NewKey()
	Equal(t, "error", err, nil)
	clean := string(key.Text())
	for _, saved := range []string{"\ufeff" + clean, strings.ReplaceAll(clean, "\n", " \r\n\r\n\t"), strings.TrimSpace(clean)} {
		read, _ := vault.ParseKey([]byte(saved))
		Equal(t, "the same key", string(read.Text()) == clean, true)
	}
}
