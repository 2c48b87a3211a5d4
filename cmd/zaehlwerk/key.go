package main

import (
	"fmt"

	"zaehlwerk/app"
	"zaehlwerk/app/account"
	"zaehlwerk/app/audit"
)

type keyCommands struct {
	Add keyAdd `cmd:"" help:"Print a new API key of a user."`
}

type keyAdd struct {
	Name  string `arg:"" help:"The user's name."`
	Level string `required:"" help:"zaehler, lesen, schreiben, werkbank or ereignisse."`
	Label string `help:"What the profile page calls the key."`
}

func (c keyAdd) Run(in invocation) error {
	return in.withUser(c.Name, func(a *app.App, user account.User) error {
		key, err := a.Accounts.CreateKey(audit.CommandLine, user, c.Label, c.Level)
		if err == nil {
			_, err = fmt.Println(key)
		}
		return err
	})
}
