package main

import (
	"fmt"

	"zaehlwerk/app"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
)

type keyAdd struct {
	Name  string
	Level string
	Label string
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
