package paperless_test

import (
	"net/http"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/source"
	. "zaehlwerk/app/source/paperless/paperlesstest"
)

const byNumber = "http://192.168.1.20:8000"

// inGroup returns the household as Anna's new group, in which she counts and for which she acts.
func (h household) inGroup() household {
	group := h.Group("Haushalt", h.client)
	h.client.CountIn(group, true)
	h.client.Do("PUT werkbank/quellen", `["`+origin+`","`+byNumber+`"]`).Want(http.StatusOK)
	h.client = h.client.For(group)
	return h
}

func (h household) isStale() bool {
	return h.client.Do("GET ich/zaehler", "").Header.Get(source.StaleHeader) != ""
}

func TestOnePaperlessUnderTwoAddressesCountsOnce(t *testing.T) {
	forBothVersions(t, func(t *testing.T, h household) {
		h.Receiver(byNumber).Answer(h.archive.ServeHTTP)
		group := h.inGroup()
		own := h.add(usual)
		group.createAt(byNumber, Token("anna"), usual).Want(201)
		h.wantNumbers(5, 11, 5, 4)
		group.wantNumbers(5, 11, 5, 4)
		Equal(t, "the items' sum", sum(h.items()), h.client.Counters().Numbers)

		h.Restart()
		h.archive.Change(func(d *Data) { d.Add(Document{Tags: []int{Inbox}}) })
		h.later(own)
		h.wantNumbers(6, 11, 5, 4)
	})
}

func TestTwoAddressesTurnOutToBeOneWithTheFirstLetterThatBothSee(t *testing.T) {
	inHousehold(t, V3, func(_ *testing.T, h household) {
		h.archive.Change(func(d *Data) { d.Documents = nil })
		h.Receiver(byNumber).Answer(h.archive.ServeHTTP)
		path, phone := h.add(""), h.client.Phone("")
		h.createAt(byNumber, Token("ben"), "").Want(201)
		h.archive.Change(func(d *Data) { d.Add(Document{Tags: []int{Inbox}}) })
		h.later(path)
		h.wantNumbers(1, 0, 0, 0)
		phone.Want(1)
	})
}

func TestAnAddressThatIsEditedStillCountsOnce(t *testing.T) {
	inHousehold(t, V3, func(_ *testing.T, h household) {
		h.Receiver(byNumber).Answer(h.archive.ServeHTTP)
		h.add(usual)
		h.client.Do("PATCH "+h.add(usual), `{"url":"`+byNumber+`","token":"`+Token("anna")+`"}`).Want(200)
		h.wantNumbers(5, 11, 5, 4)
	})
}

func TestTwoServersWithTheSameIDsCountApart(t *testing.T) {
	inHousehold(t, V3, func(_ *testing.T, h household) {
		other, second := NewServer(V3), h.Receiver(byNumber)
		other.Change(func(d *Data) {
			for i := range d.Documents {
				d.Documents[i].Added = d.Documents[i].Added.Add(time.Millisecond)
			}
			d.Edit(1)
		})
		second.Answer(h.archive.ServeHTTP)
		path := h.add(usual)
		h.createAt(byNumber, Token("anna"), usual).Want(201)
		h.wantNumbers(5, 11, 5, 4)

		h.server.Answer(other.ServeHTTP) // the name now leads to another server
		h.later(path)
		h.wantNumbers(10, 22, 10, 8)
	})
}

func (h household) fillInbox(letters int) {
	h.archive.Change(func(d *Data) {
		for d.Documents = nil; len(d.Documents) < letters; {
			d.Add(Document{Tags: []int{Inbox}})
		}
	})
}

func TestAnInboxBeyondTheLimitCountsOnceForMemberAndGroup(t *testing.T) {
	for _, letters := range []int64{2500, 6000} {
		inHousehold(t, V3, func(t *testing.T, h household) {
			h.fillInbox(int(letters))
			group := h.inGroup()
			h.add("")
			group.create("ben", "").Want(201)
			receiver := h.Receiver("http://lamp.lan")
			h.client.Webhook(receiver.URL)
			h.Sleep(11 * time.Minute)
			for _, viewer := range []household{h, group} {
				viewer.wantNumbers(letters, 0, 0, 0)
				Equal(t, "stale", viewer.isStale(), false)
			}
			Equal(t, "the items' sum", sum(h.items()).NewMail, letters)

			// The sources see a new letter one after the other, and no wrong number lies between.
			stand := h.client.Counters().Stand
			h.archive.Change(func(d *Data) { d.Add(Document{Tags: []int{Inbox}}) })
			h.Sleep(2 * time.Minute)
			h.wantNumbers(letters+1, 0, 0, 0)
			Equal(t, "changes", h.client.Counters().Stand-stand, 1)
		})
	}
}

func TestANumberThatCannotBeKnownIsStale(t *testing.T) {
	inHousehold(t, V3, func(t *testing.T, h household) {
		h.fillInbox(2500)
		h.archive.Change(func(d *Data) { d.Add(Document{Owner: Anna, Tags: []int{Inbox}}) })
		group := h.inGroup()
		h.add("")
		group.create("ben", "").Want(201)
		h.wantNumbers(2501, 0, 0, 0)
		h.Sleep(11 * time.Minute)
		Equal(t, "stale", h.isStale(), true)
		h.client.Do("GET ich/zustand", "").Want(503)
		h.client.Browser().Get("/").Want(200, "the numbers are an estimate")
		h.client.Browser().Get("/profil").Want(200, `class="mark"`)

		h.archive.Change(func(d *Data) { d.Edit(2501).Tags = nil })
		h.Sleep(2 * time.Minute)
		h.wantNumbers(2500, 0, 0, 0)
		Equal(t, "stale once both see the same", h.isStale(), false)
	})
}

func TestNullInAListOfTagsIsRefused(t *testing.T) {
	inHousehold(t, V3, func(_ *testing.T, h household) {
		for _, field := range []string{"postTags", "aufgabenTags", "fristTags", "erledigtTags"} {
			for _, list := range []string{`[null]`, `[2,null]`, `[""]`, `[" "]`, `[0]`, `[[2]]`} {
				h.create("anna", `,"`+field+`":`+list).Want(422, field+": ")
			}
		}
		for _, none := range []string{`null`, `[]`, `""`} {
			h.create("anna", `,"aufgabenTags":`+none).Want(201).Has("aufgabenTags", "[]")
		}
	})
}
