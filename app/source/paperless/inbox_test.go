package paperless_test

import (
	"testing"
	"time"

	. "zaehlwerk/app/source/paperless/paperlesstest"
)

func TestAnInboxTagThatIsGoneIsAnErrorAndNotZero(t *testing.T) {
	for name, change := range map[string]func(*Data){
		"given an owner": func(d *Data) { d.Tags[0].Owner = Ben },
		"no inbox tag":   func(d *Data) { d.Tags[0].Inbox = false },
		"deleted":        func(d *Data) { d.DeleteTag(Inbox) },
	} {
		t.Run(name, func(t *testing.T) {
			forBothVersions(t, func(_ *testing.T, h household) {
				const cause = "no longer sees an inbox tag"
				path := h.add("")
				h.archive.Change(change)
				h.later(path).Want(200, cause).Has("zahlen.neuePost", "5")
				h.Restart()
				h.client.Do("PATCH "+path, `{"name":"Archiv"}`).Want(200)
				h.client.Do("PATCH "+path, `{"titel":true}`).Want(422, cause)
				h.later(path).Want(200, cause).Has("zahlen.neuePost", "5")
				h.client.Do("PATCH "+path, `{"bestaetigt":true}`).Want(200)
				h.later(path).Has("zahlen.neuePost", "0", "fehler", "null")
			})
		})
	}
}

func TestTheErrorEndsWhenTheInboxTagIsBack(t *testing.T) {
	inHousehold(t, V3, func(_ *testing.T, h household) {
		path := h.add("")
		h.archive.Change(func(d *Data) { d.Tags[0].Owner = Ben })
		h.later(path).Want(200, "no longer sees")
		h.archive.Change(func(d *Data) { d.Tags[0].Owner = 0 })
		h.later(path).Has("zahlen.neuePost", "5", "fehler", "null")
	})
}

func TestAnErrorThatAListingFoundOutlastsRoutineReads(t *testing.T) {
	inHousehold(t, V3, func(_ *testing.T, h household) {
		path := h.add(`,"postTags":[1]`)
		h.archive.Change(func(d *Data) { d.Tags[0].Owner = Ben }) // no count shows that
		h.Sleep(time.Hour)
		h.later(path).Want(200, "“Posteingang”")
	})
}

func TestATokenThatMayNotListTagsCountsAnyInboxWhileThereIsOne(t *testing.T) {
	inHousehold(t, V3, func(_ *testing.T, h household) {
		path := "ich/quellen/" + h.create("doconly", "").Want(201).Get("id")
		h.archive.Change(func(d *Data) { d.Tags[0].Owner = Ben })
		h.later(path).Has("zahlen.neuePost", "1", "fehler", "null")
		h.archive.Change(func(d *Data) { d.DeleteTag(Inbox) })
		h.later(path).Want(200, "no longer sees").Has("zahlen.neuePost", "1")
	})
}

func TestGlobalStatisticsAddNobodyElsesInbox(t *testing.T) {
	inHousehold(t, V3, func(_ *testing.T, h household) {
		h.archive.Change(func(d *Data) {
			d.Accounts[1].Permissions = append(d.Accounts[1].Permissions, "view_global_statistics")
		})
		path := h.add("")
		h.later(path).Has("zahlen.neuePost", "5") // 6 with Ben's tag, and 10 on her dashboard
		h.create("globalstats", "").Want(201).Has("zahlen.neuePost", "1")
	})
}
