package main

import (
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"zaehlwerk/app"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
)

func (t *tree) groups() *cobra.Command {
	var added groupAdd
	add := t.command("add NAME", "Add a group.", &added, &added.Name)
	add.Flags().StringArrayVar(&added.Members, "member", nil, "A `user` who is a member. Repeat it for each.")

	joined, left := groupChange{joins: true}, groupChange{}
	var deleted groupDelete
	return group("group", "Manage groups.",
		add,
		t.command("list", "List the groups with their members.", groupList{}),
		t.command("join NAME USER", "Make a user a member.", &joined, &joined.Name, &joined.User),
		t.command("leave NAME USER", "Take a member out.", &left, &left.Name, &left.User),
		t.command("delete NAME", "Delete a group and everything of its own.", &deleted, &deleted.Name),
	)
}

type groupAdd struct {
	Name    string
	Members []string
}

func (c groupAdd) Run(in invocation) error {
	return in.with(attachExisting, func(a *app.App) error {
		_, err := a.Accounts.CreateGroup(audit.CommandLine, account.GroupDraft{Name: &c.Name, Members: &c.Members})
		return err
	})
}

type groupList struct{}

func (groupList) Run(in invocation) error {
	return in.with(attachExisting, func(a *app.App) error {
		groups, err := a.Accounts.Groups()
		if err != nil {
			return err
		}
		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		for _, g := range groups {
			_, _ = fmt.Fprintf(table, "%s\t%s\n", g.Name, strings.Join(g.MemberNames(), ", ")) // Flush reports
		}
		return table.Flush()
	})
}

type groupChange struct {
	Name, User string
	joins      bool
}

func (c groupChange) Run(in invocation) error {
	return in.withUser(c.User, func(a *app.App, user account.User) error {
		g, err := a.Accounts.GroupNamed(c.Name)
		if err != nil {
			return err
		}
		if c.joins {
			return a.Accounts.Join(audit.CommandLine, g.ID, user.ID)
		}
		return a.Accounts.Leave(audit.CommandLine, g.ID, user.ID)
	})
}

type groupDelete struct {
	Name string
}

func (c groupDelete) Run(in invocation) error {
	return in.with(attachExisting, func(a *app.App) error {
		g, err := a.Accounts.GroupNamed(c.Name)
		if err != nil {
			return err
		}
		return a.Accounts.DeleteGroup(audit.CommandLine, g.ID)
	})
}
