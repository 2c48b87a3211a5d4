package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"filippo.io/age"

	"zaehlwerk/app"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/config"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/backup"
)

type backupCreate struct {
	File            string
	PassphraseStdin bool
	Recipient       string
}

func (c backupCreate) Run(in invocation) error {
	to, err := c.recipient()
	if err != nil {
		return err
	}
	return in.writeFile(c.File, func(a *app.App, w io.Writer) error {
		return a.Backups.Create(in.ctx, audit.CommandLine, w, to)
	})
}

func (c backupCreate) recipient() (age.Recipient, error) {
	if !c.PassphraseStdin {
		return backup.ParseRecipient("--recipient", c.Recipient)
	}
	text, err := readSecretOrFile("Passphrase")
	passphrase, rest, _ := strings.Cut(text, "\n")
	if _, err := backup.Identity(rest); err == nil { // its first line, a comment, would become the passphrase
		return nil, errIdentityAsPassphrase
	}
	repeated := passphrase
	if err == nil && atTerminal() {
		repeated, err = readSecret("Once more")
	}
	if err != nil {
		return nil, err
	}
	return backup.NewPassphrase(passphrase, repeated)
}

var (
	errKeyAsFileName = errors.New("--identity takes a file's name; to type the key itself, use --passphrase-stdin")

	errIdentityAsPassphrase = errors.New("that is an identity file; give its public key to --recipient")
)

// backupFile is a backup to read, and what opens it.
type backupFile struct {
	File            string
	PassphraseStdin bool
	Identity        string
}

func (f backupFile) secret(cfg config.Config) (backup.Secret, error) {
	if !f.PassphraseStdin && f.Identity == "" {
		return backup.InstanceKey(cfg.KeyFile)
	}
	if f.PassphraseStdin {
		if f.File == standardStream {
			return backup.Secret{}, errors.New("standard input cannot carry both the backup and its passphrase")
		}
		typed, err := readSecretOrFile("Passphrase or key")
		if err != nil {
			return backup.Secret{}, err
		}
		return backup.ParseSecret(typed)
	}
	if _, err := backup.Identity(f.Identity); err == nil { // the error for a missing file would quote it
		return backup.Secret{}, errKeyAsFileName
	}
	text, err := input.ReadFile(f.Identity)
	if err != nil {
		return backup.Secret{}, err
	}
	return backup.Identity(string(text))
}

func (f backupFile) read(in invocation, fn func(config.Config, io.Reader, backup.Secret) error) error {
	cfg, err := in.flags.Parse()
	if err != nil {
		return err
	}
	file := os.Stdin
	if f.File != standardStream {
		file, err = os.Open(f.File)
		if err != nil {
			return err
		}
		defer file.Close() //nolint:errcheck // it is only read
	}
	secret, err := f.secret(cfg)
	if err != nil {
		return err
	}
	return fn(cfg, file, secret)
}

type backupVerify struct {
	Backup backupFile
}

func (c backupVerify) Run(in invocation) error {
	return c.Backup.read(in, func(cfg config.Config, r io.Reader, secret backup.Secret) error {
		preview, err := backup.Verify(in.ctx, cfg, r, secret)
		if err == nil {
			_, err = fmt.Println(describe(preview, cfg) + "The backup is sound.")
		}
		return err
	})
}

type backupRestore struct {
	Backup backupFile
	NoSend bool
	Drill  bool
	Yes    bool
}

var errDeclined = errors.New("nothing was restored")

func (c backupRestore) Run(in invocation) error {
	return c.Backup.read(in, func(cfg config.Config, r io.Reader, secret backup.Secret) error {
		return app.WhileStopped(cfg, app.Options{Version: version}, func(data app.Stopped) error {
			unpacked, err := data.Unpack(in.ctx, r, secret)
			if err != nil {
				return err
			}
			defer unpacked.Discard()
			fmt.Print(describe(unpacked.Preview, cfg))
			how, err := c.choose(cfg, unpacked.Foreign)
			if err != nil {
				return err
			}
			kept, err := data.Restore(in.ctx, unpacked, how)
			if err != nil {
				return err
			}
			_, err = fmt.Print(conclude(unpacked, how, kept))
			return err
		})
	})
}

// choose asks what the flags leave open, if there is someone to ask.
func (c backupRestore) choose(cfg config.Config, foreign bool) (backup.Choices, error) {
	how := backup.Choices{Resend: !c.NoSend, Drill: c.Drill}
	if c.Yes || !atTerminal() {
		return how, nil
	}
	if foreign && !c.Drill {
		switch ask("This backup comes from another instance. Is that off for good, so that this is its replacement,\n" +
			"or is this a drill, which starts in maintenance mode and sends nothing? [r/d]") {
		case "d", "drill":
			how.Drill = true
		case "r", "replacement":
		default:
			return how, errDeclined
		}
	}
	if !agree("Replace all data in " + cfg.Data + " with this backup?") {
		return how, errDeclined
	}
	return how, nil
}

func conclude(unpacked *backup.Unpacked, how backup.Choices, kept string) string {
	var text strings.Builder
	if kept != "" {
		fmt.Fprintln(&text, "What was here before is kept in", kept)
	}
	if how.Drill {
		return text.String() + "Restored as a drill. The server starts in maintenance mode and sends nothing.\n"
	}
	if left := unpacked.LeftBehind(""); len(left) > 0 {
		fmt.Fprintln(&text, i18n.M("backup.moved.lead").In(i18n.English))
		writeLists(&text, left)
	}
	fmt.Fprintln(&text, "Restored. Start the server and sign in again. Its log names the sources that it cannot read.")
	return text.String()
}

// describe lists what a backup holds. Its texts are quoted, so that none can steer the terminal.
func describe(p backup.Preview, cfg config.Config) string {
	var text strings.Builder
	fmt.Fprintf(&text, "Made %s by version %q\n", p.Created.In(cfg.Zone).Format("2006-01-02 15:04 MST"), p.Version)
	fmt.Fprintf(&text, "Users: %d, entries: %d, sources: %d, webhooks: %d\n", p.Users, p.Entries, p.Sources, p.Webhooks)
	writeLists(&text, p.Lists)
	if len(p.Settings) > 0 {
		text.WriteString("Settings that differ here, and that a restore does not change:\n")
	}
	for _, setting := range p.Settings {
		fmt.Fprintf(&text, "  %s was %q, and is %q\n", setting.Name, setting.Then, setting.Here)
	}
	return text.String()
}

func writeLists(text *strings.Builder, lists []backup.List) {
	for _, list := range lists {
		fmt.Fprintf(text, "%s:\n", list.Title.In(i18n.English))
		for _, item := range list.Items {
			fmt.Fprintf(text, "  %q\n", item)
		}
	}
}
