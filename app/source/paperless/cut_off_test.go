package paperless_test

import (
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	. "zaehlwerk/app/source/paperless/paperlesstest"
)

func TestARowComesFromASourceInWhichItIsStillOpen(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		cem := h
		cem.client = h.User("cem")
		dead, live := h, h
		dead.client = h.client.For(h.Group("Haushalt", h.client, cem.client))
		live.client = h.client.For(h.Group("Verein", h.client, cem.client))
		h.add(ticking)
		dead.create("ben", usual).Want(201)
		live.add(ticking)
		h.archive.Change(func(d *Data) { d.Accounts[2].Inactive = true })
		h.Sleep(10 * time.Minute)
		h.change(h.item(26), `{"erledigt":true}`).Want(200)
		h.archive.Change(func(d *Data) { d.Edit(26).Tags = []int{ToDo} })
		h.Sleep(10 * time.Minute)
		Equal(t, "the row", cem.item(26).ID, "q3-26")
	})
}
