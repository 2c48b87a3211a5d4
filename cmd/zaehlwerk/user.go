package main

import (
	"fmt"
	"os"
	"text/tabwriter"

	"zaehlwerk/app"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
)

type userAdd struct {
	Name          string
	Admin         bool
	Email         string
	PasswordStdin bool
}

func (c userAdd) Run(in invocation) error {
	return in.with(app.Attach, func(a *app.App) error {
		draft := account.Draft{Name: c.Name, Email: c.Email, Admin: c.Admin}
		if !c.PasswordStdin {
			link, err := a.Accounts.Invite(audit.CommandLine, draft)
			return printLink(a, link, err)
		}
		password, err := readSecret("Password")
		if err == nil {
			_, err = a.Accounts.Create(audit.CommandLine, draft, password)
		}
		return err
	})
}

func printLink(a *app.App, link account.Link, err error) error {
	if err != nil {
		return err
	}
	address, reachable := a.Site.Public(link.Path)
	if !reachable {
		fmt.Fprintln(os.Stderr, "This link works only on this machine.",
			"Put in the address at which you reach Zählwerk, or set ZAEHLWERK_URL.")
	}
	_, err = fmt.Println(address)
	return err
}

type userList struct{}

func (userList) Run(in invocation) error {
	return in.with(attachExisting, func(a *app.App) error {
		users, err := a.Accounts.List()
		if err != nil {
			return err
		}
		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		for _, user := range users {
			role := "user"
			if user.Admin {
				role = "admin"
			}
			if user.Invited {
				role += " (invited)"
			}
			_, _ = fmt.Fprintf(table, "%s\t%s\t%s\n", user.Name, role, user.Email) // Flush reports
		}
		return table.Flush()
	})
}

type userPassword struct {
	Name          string
	PasswordStdin bool
}

func (c userPassword) Run(in invocation) error {
	return in.withUser(c.Name, func(a *app.App, user account.User) error {
		if !c.PasswordStdin {
			link, err := a.Accounts.NewLink(audit.CommandLine, user.ID)
			return printLink(a, link, err)
		}
		password, err := readSecret("Password")
		if err != nil {
			return err
		}
		return a.Accounts.ResetPassword(audit.CommandLine, user, password)
	})
}

type userDelete struct {
	Name string
}

func (c userDelete) Run(in invocation) error {
	return in.withUser(c.Name, func(a *app.App, user account.User) error {
		return a.Accounts.Delete(audit.CommandLine, user.ID)
	})
}

func (in invocation) withUser(name string, fn func(*app.App, account.User) error) error {
	return in.with(attachExisting, func(a *app.App) error {
		user, err := a.Accounts.PersonNamed(name)
		if err != nil {
			return err
		}
		return fn(a, user)
	})
}
