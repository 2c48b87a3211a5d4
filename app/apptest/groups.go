package apptest

import (
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
)

// Group adds a group and returns its client, with a schreiben key that no member made.
func (w *World) Group(name string, members ...*Client) *Client {
	w.T.Helper()
	names := make([]string, len(members))
	for i, member := range members {
		names[i] = member.User.Name
	}
	group, err := w.App.Accounts.CreateGroup(audit.CommandLine, account.GroupDraft{Name: &name, Members: &names})
	w.Check(err)
	return (&Client{World: w, User: group.User}).WithLevel("schreiben")
}

// For returns a client of the group with a schreiben key that this member made.
func (c *Client) For(group *Client) *Client {
	c.World.T.Helper()
	key, err := c.World.App.Accounts.CreateKey(c.User.Name, group.User, "", "schreiben")
	c.World.Check(err)
	return &Client{World: c.World, User: group.User, Key: key}
}

// CountIn sets whether the member's part is in the group's numbers.
func (c *Client) CountIn(group *Client, counts bool) {
	c.World.T.Helper()
	_, err := c.World.App.Accounts.SetCounting(c.User, group.User.ID, counts)
	c.World.Check(err)
}

// Leave takes the member out of the group.
func (c *Client) Leave(group *Client) {
	c.World.T.Helper()
	c.World.Check(c.World.App.Accounts.Leave(c.User.Name, group.User.ID, c.User.ID))
}
