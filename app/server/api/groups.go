package api

import (
	"net/http"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/household/account"
)

type groupJSON struct {
	ID      string   `json:"id"`
	Name    string   `json:"name"`
	Members []string `json:"mitglieder"`
}

type ownGroupJSON struct {
	groupJSON
	Counts bool `json:"mitzaehlen" jsonschema:"whether your own list and sources are in the group's numbers"`
}

type countingJSON struct {
	Counts *bool `json:"mitzaehlen"`
}

func (s *handlers) groupRoutes() []route {
	const all, own = " /api/v1/werkbank/gruppen", " /api/v1/ich/gruppen"
	return []route{
		op("GET"+own, read, http.StatusOK, "Your groups", s.listOwnGroups),
		op("PATCH"+own+"/{id}", write, http.StatusOK, "Add your numbers to a group's, or take them out", s.setCounting),
		op("GET"+all, workbench, http.StatusOK, "All groups", s.listGroups),
		op("POST"+all, workbench, http.StatusCreated, "Add a group", s.createGroup),
		op("PATCH"+all+"/{id}", workbench, http.StatusOK, "Rename a group, or replace its members", s.updateGroup),
		op("DELETE"+all+"/{id}", workbench, http.StatusNoContent, "Delete a group with all that is its own",
			s.deleteGroup),
	}
}

func showGroup(g account.Group) groupJSON {
	return groupJSON{ID: g.ID.String(), Name: g.Name, Members: g.MemberNames()}
}

func (c *call) showOwnGroup(g account.Group) ownGroupJSON {
	self, _ := g.Member(c.Owner.ID)
	return ownGroupJSON{groupJSON: showGroup(g), Counts: self.Counts}
}

func (s *handlers) listOwnGroups(c *call, _ none) ([]ownGroupJSON, error) {
	groups, err := s.Accounts.GroupsOf(c.Owner.ID)
	return each(groups, c.showOwnGroup), err
}

func (s *handlers) setCounting(c *call, in countingJSON) (ownGroupJSON, error) {
	if in.Counts == nil {
		return ownGroupJSON{}, fault.Field("mitzaehlen", "input.missing")
	}
	group, err := s.Accounts.SetCounting(c.Owner, c.id(), *in.Counts)
	return c.showOwnGroup(group), err
}

func (s *handlers) listGroups(*call, none) ([]groupJSON, error) {
	groups, err := s.Accounts.Groups()
	return each(groups, showGroup), err
}

func (s *handlers) createGroup(c *call, draft account.GroupDraft) (groupJSON, error) {
	group, err := s.Accounts.CreateGroup(c.Person.Name, draft)
	return showGroup(group), err
}

func (s *handlers) updateGroup(c *call, draft account.GroupDraft) (groupJSON, error) {
	group, err := s.Accounts.UpdateGroup(c.Person.Name, c.id(), draft)
	return showGroup(group), err
}

func (s *handlers) deleteGroup(c *call, _ none) (none, error) {
	return none{}, s.Accounts.DeleteGroup(c.Person.Name, c.id())
}
