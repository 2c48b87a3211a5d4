package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"

	"golang.org/x/term"

	"zaehlwerk/app"
	"zaehlwerk/app/base/durable"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/config"
	"zaehlwerk/app/household/audit"
)

// standardStream stands for standard input or output in place of a file name.
const standardStream = "-"

type rekeyCommand struct {
	Lost bool
}

func (c rekeyCommand) Run(in invocation) error {
	cfg, err := in.flags.Parse()
	if err != nil {
		return err
	}
	if err := needInstance(cfg); err != nil {
		return err
	}
	return app.WhileStopped(cfg, app.Options{Version: version}, func(data app.Stopped) error {
		givenUp, err := data.ChangeKey(c.Lost)
		if err != nil {
			return err
		}
		outcome := "Older backups still open the secrets in them."
		if givenUp > 0 {
			outcome = fmt.Sprintf("Secrets given up: %d. ", givenUp) +
				"Each webhook and source that needs a new one says so on its page."
		}
		_, err = fmt.Printf("The instance key is now the one in %s.\n%s\n", cfg.KeyFile, outcome)
		return err
	})
}

type exportCommand struct {
	File string
}

func (c exportCommand) Run(in invocation) error {
	return in.writeFile(c.File, func(a *app.App, w io.Writer) error {
		return a.Backups.ExportAll(in.ctx, audit.CommandLine, w)
	})
}

// needInstance keeps a mistyped data folder from passing for an empty household.
func needInstance(cfg config.Config) error {
	if !app.LacksDatabase(cfg) {
		return nil
	}
	return cmp.Or[error](app.RefuseIfUsed(cfg), fault.New(fault.NotFound, "backup.no_instance", cfg.Data))
}

// attachExisting is [app.Attach] for commands that must not found an instance.
func attachExisting(cfg config.Config, options app.Options) (*app.App, error) {
	if err := needInstance(cfg); err != nil {
		return nil, err
	}
	return app.Attach(cfg, options)
}

// writeFile has fill write a file from the instance's data. The file appears whole or not at all.
func (in invocation) writeFile(path string, fill func(*app.App, io.Writer) error) error {
	return in.with(func(cfg config.Config, options app.Options) (*app.App, error) {
		if sameFile(path, cfg.Database()) || sameFile(path, cfg.KeyFile) {
			return nil, fault.New(fault.Invalid, "backup.own_file", path)
		}
		if err := needInstance(cfg); err != nil {
			return nil, err
		}
		return app.AttachToRead(cfg, options)
	}, func(a *app.App) error {
		if a.DB.Damage() != nil {
			slog.Warn("the database is damaged: no backup can be made of it, and an export may lack rows")
		}
		if path != standardStream {
			return durable.Write(path, func(w io.Writer) error { return fill(a, w) })
		}
		if term.IsTerminal(int(os.Stdout.Fd())) {
			return errors.New("a terminal would garble the file: " +
				"redirect standard output, and run docker exec without -t")
		}
		return fill(a, os.Stdout)
	})
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
