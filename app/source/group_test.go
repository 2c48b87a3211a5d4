package source_test

import (
	"strconv"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
)

func TestOnlyWhoeverEnteredAGroupsTokenChangesTheFields(t *testing.T) {
	inHousehold(t, "dms", func(_ *testing.T, h household) {
		const others = "Someone else entered the stored token"
		h.approve(strconv.Quote(h.place))
		ben := h.User("ben")
		group := h.Group("Haushalt", h.anna, ben)
		annas := add(h.anna.For(group), h.fields)
		bens := added{owner: ben.For(group), path: annas.path}
		h.server.Take()
		bens.patch(`{"url":"http://dms.lan/private"}`).Want(422, "token: "+others)
		bens.patch(`{"schlaeft":{"von":"01:00","bis":"23:00"}}`).Want(422, others)
		group.Do("PATCH "+annas.path, `{"url":"http://dms.lan/private"}`).Want(422, others)
		h.server.Want(0)
		bens.patch(`{"name":"Büro"}`).Want(200)
		annas.patch(`{"url":"http://dms.lan/annas"}`).Want(200)

		bens.patch(`{"url":"http://dms.lan/bens","token":"his"}`).Want(200)
		annas.patch(`{"url":"http://dms.lan/annas"}`).Want(422, others)
	})
}

func TestWhoeverLeavesAGroupTakesTheirTokensAlong(t *testing.T) {
	for way, leave := range map[string]func(h household, ben, group *Client){
		"leaving":       func(_ household, ben, group *Client) { ben.Leave(group) },
		"being deleted": func(h household, ben, _ *Client) { h.Check(h.App.Accounts.Delete("anna", ben.User.ID)) },
	} {
		t.Run(way, func(t *testing.T) {
			inHousehold(t, "dms", func(t *testing.T, h household) {
				h.approve(strconv.Quote(h.place))
				ben := h.User("ben")
				group := h.Group("Haushalt", h.anna, ben)
				s := add(ben.For(group), h.fields)
				s.owner = h.anna.For(group)
				leave(h, ben, group)
				h.server.Take()
				s.patch("{}").Want(422, "no longer in the group")
				h.Sleep(time.Hour)
				h.server.Want(0)
				s.get().Want(200, "no longer in the group").Has("zahlen.neuePost", "2")
				if staleMark(h.anna) == "" {
					t.Error("the remaining member's numbers look fresh")
				}
				s.patch(`{"token":"hers"}`).Want(200).Has("fehler", "null")
				Equal(t, "the mark with a new token", staleMark(h.anna), "")
			})
		})
	}
}
