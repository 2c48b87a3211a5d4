package main

import (
	"fmt"

	"zaehlwerk/app"
	"zaehlwerk/app/household/audit"
)

type keyAdd struct {
	Name  string
	Level string
	Label string
}

func (c keyAdd) Run(in invocation) error {
	return in.with(attachExisting, func(a *app.App) error {
		owner, err := a.Accounts.Named(c.Name)
		if err != nil {
			return err
		}
		key, err := a.Accounts.CreateKey(audit.CommandLine, owner, c.Label, c.Level)
		if err != nil {
			return err
		}
		_, err = fmt.Println(key)
		return err
	})
}
