package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"zaehlwerk/app/config"
)

type runner interface{ Run(invocation) error }

// tree builds the commands, which share the settings.
type tree struct{ settings config.Flags }

// commandLine declares every command and flag. A parser that calls methods by
// name would keep the linker from dropping unused code: 3 MB of it.
func commandLine() *cobra.Command {
	t := &tree{}
	root := t.command("zaehlwerk", "Zählwerk pushes a household's document counters to its smart home.", serveCommand{})
	root.SilenceErrors, root.SilenceUsage, root.CompletionOptions.DisableDefaultCmd = true, true, true
	root.SetFlagErrorFunc(func(c *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, c.CommandPath())
	})
	root.PersistentFlags().SortFlags = false
	for _, s := range t.settings.Settings() {
		root.PersistentFlags().StringVar(s.Field, s.Flag(), s.Default, s.Help+" ($"+s.Name+")")
	}
	for _, name := range []string{"webhook-allow-http", "oidc-create-users"} {
		root.PersistentFlags().Lookup(name).NoOptDefVal = "true"
	}

	var listen listenCommand
	receive := t.command("listen",
		"Receive messages on --listen, by default 127.0.0.1:8421, and print whether their signature holds.", &listen)
	receive.Flags().StringVar(&listen.Secret, "secret", "", "The webhook's secret, whsec_….")
	cobra.CheckErr(receive.MarkFlagRequired("secret"))

	var rekey rekeyCommand
	changeKey := t.command("rekey", "Change the instance key. The server must be stopped.", &rekey)
	changeKey.Flags().BoolVar(&rekey.Lost, "lost", false,
		"The key is lost for good: give up the secrets that it sealed, and keep everything else.")

	var export exportCommand
	root.AddCommand(
		t.command("serve", "Run the server (the default).", serveCommand{}),
		t.command("demo", "Run a throwaway household with letters, a list and a phone.", demoCommand{}),
		receive, t.users(), t.groups(), t.keys(), t.backups(), changeKey,
		t.command("export FILE", "Write all data but credentials as a ZIP of JSON and CSV files; - is standard output.",
			&export, &export.File),
		t.command("health", "Ask the running server whether it works.", healthCommand{}),
		t.command("version", "Print the version.", versionCommand{}),
	)
	return root
}

func (t *tree) users() *cobra.Command {
	const fromStdin = "Read the password from standard input."
	var added userAdd
	add := t.command("add NAME", "Add a user. Without a password, print an invitation link.", &added, &added.Name)
	add.Flags().BoolVar(&added.Admin, "admin", false, "Make the user an admin.")
	add.Flags().StringVar(&added.Email, "email", "", "Where notices go.")
	add.Flags().BoolVar(&added.PasswordStdin, "password-stdin", false, fromStdin)

	var changed userPassword
	password := t.command("password NAME", "Set a user's password. Without one, print a link that sets it.",
		&changed, &changed.Name)
	password.Flags().BoolVar(&changed.PasswordStdin, "password-stdin", false, fromStdin)

	var deleted userDelete
	return group("user", "Manage users.", add, t.command("list", "List the users.", userList{}), password,
		t.command("delete NAME", "Delete a user and everything of theirs.", &deleted, &deleted.Name))
}

func (t *tree) keys() *cobra.Command {
	var added keyAdd
	add := t.command("add NAME", "Print a new API key of a user or a group.", &added, &added.Name)
	add.Flags().StringVar(&added.Level, "level", "",
		"zaehler, lesen, schreiben, kalender, werkbank, ereignisse or ueberwachung.")
	add.Flags().StringVar(&added.Label, "label", "", "What the profile page calls the key.")
	cobra.CheckErr(add.MarkFlagRequired("level"))
	return group("key", "Manage API keys.", add)
}

func (t *tree) backups() *cobra.Command {
	var created backupCreate
	create := t.command("create FILE",
		"Write an encrypted backup, also beside a running server; - is standard output.", &created, &created.File)
	create.Flags().BoolVar(&created.PassphraseStdin, "passphrase-stdin", false,
		"Encrypt with a passphrase from standard input.")
	create.Flags().StringVar(&created.Recipient, "recipient", "", "Encrypt to this public key, age1….")
	create.MarkFlagsOneRequired("passphrase-stdin", "recipient")
	create.MarkFlagsMutuallyExclusive("passphrase-stdin", "recipient")

	var verified backupVerify
	verify := t.readingBackup("verify FILE",
		"Check a backup as a restore would, and show what it holds; - is standard input.", &verified, &verified.Backup)

	var restored backupRestore
	restore := t.readingBackup("restore FILE",
		"Replace all data with a backup's. The server must be stopped.", &restored, &restored.Backup)
	flags := restore.Flags()
	flags.BoolVar(&restored.NoSend, "no-send", false, "Do not send every webhook the current numbers afterwards.")
	flags.BoolVar(&restored.Drill, "drill", false, "Make a copy that starts in maintenance mode, and sends nothing.")
	flags.BoolVar(&restored.Yes, "yes", false, "Do not ask first. Without a terminal it never does.")
	return group("backup", "Create, verify and restore backups.", create, verify, restore)
}

func (t *tree) readingBackup(use, about string, r runner, file *backupFile) *cobra.Command {
	c := t.command(use, about, r, &file.File)
	c.Flags().BoolVar(&file.PassphraseStdin, "passphrase-stdin", false,
		"Read the passphrase, or the recovery sheet's key, from standard input.")
	c.Flags().StringVar(&file.Identity, "identity", "",
		"A `file` with the secret key, AGE-SECRET-KEY-1…. Without either flag, the instance key is tried.")
	c.MarkFlagsMutuallyExclusive("passphrase-stdin", "identity")
	return c
}

// command makes a command whose arguments go to args, in order.
func (t *tree) command(use, about string, r runner, args ...*string) *cobra.Command {
	run := func(c *cobra.Command, given []string) error {
		for i, arg := range args {
			*arg = given[i]
		}
		for _, s := range t.settings.Settings() {
			if !c.Flags().Changed(s.Flag()) {
				*s.Field = os.Getenv(s.Name) // as the flag's default, a secret would show in the help
			}
		}
		return r.Run(invocation{ctx: c.Context(), flags: t.settings, given: c.Flags().Changed})
	}
	return &cobra.Command{Use: use, Short: about, Args: arguments(len(args)), RunE: run}
}

func arguments(n int) cobra.PositionalArgs {
	if n == 0 {
		return cobra.NoArgs
	}
	return func(c *cobra.Command, given []string) error {
		if len(given) != n {
			return fmt.Errorf("usage: %s", c.UseLine())
		}
		return nil
	}
}

func group(name, about string, commands ...*cobra.Command) *cobra.Command {
	var names []string
	for _, c := range commands {
		names = append(names, c.Name())
	}
	parent := &cobra.Command{Use: name, Short: about, RunE: func(*cobra.Command, []string) error {
		return fmt.Errorf("%s takes one of: %s", name, strings.Join(names, ", "))
	}}
	parent.AddCommand(commands...)
	return parent
}
