package backup_test

import (
	"bytes"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	. "zaehlwerk/app/apptest"
)

// share gives anna, who counts, and ben a group. Each of the three has one letter.
func (h household) share() (ben, group *Client) {
	ben = h.User("ben")
	group = h.Group("Haushalt", h.anna, ben)
	h.anna.CountIn(group, true)
	for _, c := range []*Client{h.anna, ben, group} {
		c.Do("POST ich/eintraege", `{"art":"post","titel":"Brief an `+c.User.Name+`"}`).Want(http.StatusCreated)
	}
	return ben, group
}

func TestAGroupReturnsWithItsMembersAndKeys(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		ben, group := h.share()
		bensKey := ben.For(group)
		file := h.backUp()
		h.onNewMachine()
		h.Start()
		wantIn(t, "the preview", spell(h.stage(file).Lists), "Haushalt: anna, ben")
		h.restore(file, false)

		h.anna.Do("GET ich/gruppen", "").Has("0.mitglieder", `["anna","ben"]`, "0.mitzaehlen", "true")
		group.Push(10)
		Equal(t, "ben's letters", ben.Counters().NewMail, 12)
		Equal(t, "the group's letters", bensKey.Counters().NewMail, 12)
		h.anna.Do("GET /metrics", "").Want(http.StatusOK, `_group_members{group="3"} 2`).Lacks("Haushalt")
	})
}

func TestAKeyThatEndedWithItsMakersLeavingStaysEnded(t *testing.T) {
	inHousehold(t, func(_ *testing.T, h household) {
		ben, group := h.share()
		bensKey := ben.For(group)
		file := h.backUp()
		ben.Leave(group)
		h.restore(file, false)
		bensKey.Do("GET ich", "").Want(http.StatusUnauthorized)
		group.Do("GET ich", "").Want(http.StatusOK)
	})
}

func TestExportsKnowGroups(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		const members = "\ufeffgruppe;benutzer;mitzaehlen\r\nHaushalt;anna;ja\r\nHaushalt;ben;nein\r\n"
		_, group := h.share()
		all := h.exportAll()
		Equal(t, "the members in everyone's export", all["mitglieder.csv"], members)
		wantIn(t, "everyone's entries", all["eintraege.csv"], "Brief an Haushalt")

		var file bytes.Buffer
		h.Check(h.App.Backups.ExportOwn(t.Context(), group.User, &file))
		own := unzip(file.Bytes())
		Equal(t, "the members in the group's export", own["mitglieder.csv"], members)
		wantIn(t, "the group's entries", own["eintraege.csv"], "Brief an Haushalt")
		text := strings.Join(slices.Collect(maps.Values(own)), "")
		wantNotIn(t, "the group's export", text, "Brief an anna", "Brief an ben")
	})
}
