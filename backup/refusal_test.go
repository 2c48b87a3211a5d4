package backup_test

import (
	"archive/tar"
	"bytes"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"filippo.io/age"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
	"zaehlwerk/backup"
)

type member struct {
	name    string
	content []byte
}

// membersOf opens a backup with nothing but age and tar.
func membersOf(file []byte) (members []member) {
	archive := tar.NewReader(must(age.Decrypt(bytes.NewReader(file), sheet)))
	for header, err := archive.Next(); !errors.Is(err, io.EOF); header, err = archive.Next() {
		members = append(members, member{must(header, err).Name, must(io.ReadAll(archive))})
	}
	return members
}

func encrypt(plain []byte) []byte {
	return must(io.ReadAll(must(age.EncryptReader(bytes.NewReader(plain), sheet.Recipient()))))
}

// pack makes a backup of members, and of headers with nothing behind them.
func pack(members []member, headers ...tar.Header) []byte {
	var plain bytes.Buffer
	archive := tar.NewWriter(&plain)
	for _, m := range members {
		must(0, archive.WriteHeader(&tar.Header{Name: m.name, Size: int64(len(m.content))}))
		must(archive.Write(m.content))
	}
	for _, header := range headers {
		must(0, archive.WriteHeader(&header))
	}
	_ = archive.Close() // it fails if a header promised more
	return encrypt(plain.Bytes())
}

func alter(path, statement string) {
	database := must(sql.Open("sqlite", path))
	must(database.Exec(statement))
	must(0, database.Close())
}

func spoilLastPage(database []byte) []byte {
	return append(slices.Clone(database[:len(database)-4096]), bytes.Repeat([]byte{0xA5}, 4096)...)
}

// repack gives a backup another database, with the checksum to match, and edits its manifest.
func repack(members []member, database []byte, edit func(*backup.Manifest)) []byte {
	var manifest backup.Manifest
	must(0, json.Unmarshal(members[0].content, &manifest))
	sum := sha256.Sum256(database)
	manifest.SHA256 = hex.EncodeToString(sum[:])
	if edit != nil {
		edit(&manifest)
	}
	return pack([]member{{members[0].name, must(json.Marshal(manifest))}, members[1], {members[2].name, database}})
}

func TestABadFileIsRefusedAndChangesNothing(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		file := h.backUp()
		m := membersOf(file)
		database := m[2].content
		altered := func(statement string) []byte {
			path := filepath.Join(t.TempDir(), "altered.db")
			h.Check(os.WriteFile(path, database, 0o600))
			alter(path, statement)
			return must(os.ReadFile(path))
		}
		with := func(statement string) []byte { return repack(m, altered(statement), nil) }
		flipped := func(at int) []byte {
			changed := slices.Clone(file)
			changed[at] ^= 1
			return changed
		}
		const trigger = `CREATE TRIGGER promote AFTER INSERT ON users BEGIN UPDATE users SET admin = 1; END`
		link := tar.Header{Name: "zaehlwerk.db", Typeflag: tar.TypeSymlink, Linkname: "../key.txt"}
		before := h.DataFiles()
		for key, files := range map[string]map[string][]byte{
			"backup.not_a_backup": {
				"empty":             nil,
				"a ZIP":             []byte("PK\x03\x04"),
				"an endless header": append([]byte("age-encryption.org/v1\n-> "), bytes.Repeat([]byte("x"), 2<<20)...),
				"age without a tar": encrypt(bytes.Repeat([]byte("Steuererklärung "), 99)),
				"no key":            pack([]member{m[0], m[2]}),
				"no manifest":       pack(m[1:]),
				"another program's": repack(m, database, func(m *backup.Manifest) { m.Program = "other" }),
			},
			"backup.damaged": {
				"cut in half":            file[:len(file)/2],
				"cut by a byte":          file[:len(file)-1],
				"a byte too long":        append(slices.Clone(file), 0),
				"a bit in the middle":    flipped(len(file) / 2),
				"the last bit":           flipped(len(file) - 1),
				"another database":       pack([]member{m[0], m[1], {m[2].name, altered(`DELETE FROM webhooks`)}}),
				"another key":            pack([]member{m[0], {m[1].name, []byte(sheet.String())}, m[2]}),
				"no SQLite":              repack(m, bytes.Repeat([]byte("x"), 4096), nil),
				"a spoilt page":          repack(m, spoilLastPage(database), nil),
				"an orphan":              with(`DELETE FROM users`),
				"a version of its own":   with(`PRAGMA user_version = 999`),
				"a negative old version": with(`PRAGMA user_version = -1`),
			},
			"backup.foreign": {
				"a further member":  pack(append(m[:3:3], member{"run.sh", nil})),
				"a path upwards":    pack([]member{m[0], m[1], {"../zaehlwerk.db", database}}),
				"a member twice":    pack(append(m[:3:3], m[2])),
				"a link":            pack(m[:2], link),
				"a huge manifest":   pack(nil, tar.Header{Name: "manifest.json", Size: 1 << 30}),
				"a table":           with(`CREATE TABLE extra (x)`),
				"a trigger":         with(trigger),
				"a view":            with(`CREATE VIEW pragma_user_version AS SELECT 1 AS user_version`),
				"a column":          with(`ALTER TABLE users ADD COLUMN extra TEXT`),
				"a missing table":   with(`DROP TABLE outbox`),
				"another page size": with(`PRAGMA journal_mode = DELETE; PRAGMA page_size = 8192; VACUUM`),
			},
			"backup.newer": {
				"a newer schema": repack(m, database, func(m *backup.Manifest) { m.Schema = db.LatestVersion() + 1 }),
				"a newer format": repack(m, database, func(m *backup.Manifest) { m.Format++ }),
			},
			"backup.does_not_fit": {"a petabyte": pack(m[:2], tar.Header{Name: "zaehlwerk.db", Size: 1 << 50})},
		} {
			for name, bad := range files {
				_, err := h.App.Backups.Stage(context.Background(), bytes.NewReader(bad), sheetSecret())
				wantFault(t, err, key)
				if !maps.Equal(h.DataFiles(), before) || t.Failed() {
					t.Fatalf("%s was not refused without a trace", name)
				}
			}
		}
	})
}

func TestABackupThatStockToolsHandledStillOpens(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.addEntry("Miete")
		h.Stop()
		alter(filepath.Join(h.Flags.Data, "zaehlwerk.db"), `ANALYZE`)
		h.Start()
		m := membersOf(h.backUp())
		h.addEntry("danach")
		h.restore(pack([]member{{"./zaehlwerk.db", m[2].content}, m[1], m[0]}), false)
		Equal(t, "entries", h.titles(), "Miete")
	})
}

func TestOnlyTheRightSecretOpensABackup(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		var locked bytes.Buffer
		h.Check(h.App.Backups.Create(context.Background(), "anna", &locked,
			must(backup.NewPassphrase("grüne Gießkanne", "grüne Gießkanne "))))
		withPassphrase, toSheet := locked.Bytes(), h.backUp()
		factorAt := bytes.Index(withPassphrase, []byte(" 16\n"))
		wantIn(t, "the header", string(withPassphrase[:70]), " 16\n")
		costly := slices.Concat(withPassphrase[:factorAt], []byte(" 19"), withPassphrase[factorAt+3:])
		key := sheet.String()
		for _, c := range []struct {
			file       []byte
			typed, key string
		}{
			{withPassphrase, " gru\u0308ne Gießkanne\r\n", ""},
			{withPassphrase, "Grüne Gießkanne", "backup.wrong_passphrase"},
			{withPassphrase, key, "backup.needs_passphrase"},
			{withPassphrase, " ", "input.missing"},
			{costly, "grüne Gießkanne", "backup.too_costly"},
			{toSheet, "\ufeff# created: today\r\n" + key + "\r\n", ""},
			{toSheet, strings.ToLower(key[:30] + " " + strings.ReplaceAll(key[30:], "0", "O")), ""},
			{toSheet, key[:len(key)-1], "backup.bad_identity"},
			{toSheet, must(age.GenerateX25519Identity()).String(), "backup.wrong_identity"},
			{toSheet, "grüne Gießkanne", "backup.needs_identity"},
		} {
			secret, err := backup.ParseSecret(c.typed)
			if err == nil {
				_, err = backup.Verify(context.Background(), h.App.Config, bytes.NewReader(c.file), secret)
			}
			if c.key != "" {
				wantFault(t, err, c.key)
			} else if err != nil {
				t.Errorf("%q: %v", c.typed, err)
			}
		}
	})
}

func TestEveryPassphraseThatIsAcceptedOpensItsBackup(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		for _, typed := range []string{"my age-secret-key is long", sheet.String(), "\"gru\u0308ne  Kanne\"\u200e"} {
			var file bytes.Buffer
			h.Check(h.App.Backups.Create(t.Context(), "anna", &file, must(backup.NewPassphrase(typed, typed))))
			_, err := backup.Verify(t.Context(), h.App.Config, &file, must(backup.ParseSecret(typed)))
			Equal(t, typed, err, nil)
		}
	})
}

func TestWhatABackupIsEncryptedToIsChecked(t *testing.T) {
	_, err := backup.NewPassphrase("kurz", "kurz")
	wantFault(t, err, "backup.short_passphrase")
	_, err = backup.NewPassphrase("grüne Gießkanne", "grüne Giesskanne")
	wantFault(t, err, "backup.passphrases_differ")
	_, err = backup.ParseRecipient("", sheet.String())
	wantFault(t, err, "backup.recipient_is_secret")
	_, err = backup.ParseRecipient("", "age1abc")
	wantFault(t, err, "backup.bad_recipient")
	public := sheet.Recipient().String()
	Equal(t, "a pasted recipient", must(backup.ParseRecipient("", ` "`+strings.ToUpper(public)+"\"\n")).String(),
		public)
}
