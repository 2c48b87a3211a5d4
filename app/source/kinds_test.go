package source_test

import (
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/source/paperless/paperlesstest"
)

func TestIsReadWhenSavedPolledAndDeleted(t *testing.T) {
	forKinds(t, everyKind, func(t *testing.T, h household) {
		h.anna.Push(10)
		s := add(h.anna, h.fields)
		s.get().Has("zahlen.neuePost", "2", "fehler", "null", "gelesen", "2027-01-12T06:30:00.000Z")
		h.setMail(5)
		h.Sleep(time.Minute)
		Equal(t, "the sum after a minute", h.anna.Counters().NewMail, 15)
		h.anna.Do("DELETE "+s.path, "").Want(204)
		h.Anonymous().Do("POST "+s.pokePath, "").Want(404)
		h.Sleep(time.Hour)
		Equal(t, "the sum without it", h.anna.Counters().NewMail, 10)
	})
}

func TestUnreadableIsRefusedAndLeavesNothing(t *testing.T) {
	forKinds(t, everyKind, func(_ *testing.T, h household) {
		h.setBroken(true)
		h.anna.Do("POST ich/quellen", "{"+h.fields+"}").Want(422)
		h.anna.Do("GET ich/quellen", "").Has("#", "0")
		h.anna.Do("GET werkbank/quellen", "").Has("#", "0")
	})
}

func TestNeedsApproval(t *testing.T) {
	forKinds(t, everyKind, func(t *testing.T, h household) {
		ben := h.User("ben")
		ben.Do("POST ich/quellen", "{"+h.fields+"}").Want(422, "not approved", h.place)
		Equal(t, "connections", len(h.Net.Dialled()), 0)
		h.approve(strconv.Quote(h.place))
		s := add(ben, h.fields)

		h.approve("")
		s.get().Want(200, "no longer approved")
		if h.server != nil {
			h.server.Take()
		}
		h.setMail(7)
		s.poke()
		h.Sleep(time.Hour)
		s.get().Has("zahlen.neuePost", "2")
		if h.server != nil {
			h.server.Want(0)
		}

		h.approve(strconv.Quote(h.place))
		s.get().Has("zahlen.neuePost", "7", "fehler", "null")
	})
}

func TestAnAdminsServerApprovesItself(t *testing.T) {
	forKinds(t, servers, func(_ *testing.T, h household) {
		add(h.anna, h.fields)
		h.anna.Do("GET werkbank/quellen", "").Has("#", "1", "0", h.place)
		h.anna.Do("GET werkbank/ziele", "").Has("#", "0")
	})
}

func TestFailureKeepsTheNumbersThenAlarmsThenMailsOnce(t *testing.T) {
	forKinds(t, everyKind, func(t *testing.T, h household) {
		box := h.Mailbox()
		s := add(h.anna.WithEmail("en"), h.fields)
		alarms := func() int {
			trouble, err := h.App.Sources.Trouble(h.App.DB, h.anna.User.ID)
			h.Check(err)
			return trouble.Count
		}
		h.setBroken(true)
		s.poke()
		h.Sleep(3*time.Second + 10*time.Minute - time.Millisecond)
		s.get().Has("zahlen.neuePost", "2").Lacks(`"fehler":null`)
		Equal(t, "the ! before 10 minutes", alarms(), 0)
		h.Sleep(time.Millisecond)
		Equal(t, "the ! after 10 minutes", alarms(), 1)

		h.Restart()
		h.Sleep(50*time.Minute - time.Second)
		box.Want(0)
		h.Sleep(time.Second)
		Equal(t, "mentions of the place in the mail", strings.Count(box.One().Text, h.place), 1)
		h.Restart()
		h.Sleep(2 * time.Hour)
		box.Want(0)
		Equal(t, "log lines", strings.Count(h.Log(), "a source is failing"), 1)

		h.setMail(3)
		h.setBroken(false)
		s.poke()
		h.Sleep(3 * time.Second)
		s.get().Has("zahlen.neuePost", "3", "fehler", "null")
		Equal(t, "the ! once it is mended", alarms(), 0)
	})
}

func databaseSum(h household) uint32 {
	files := h.DataFiles()
	return crc32.ChecksumIEEE([]byte(files["zaehlwerk.db"] + files["zaehlwerk.db-wal"]))
}

func TestNothingNewWritesNothing(t *testing.T) {
	forKinds(t, everyKind, func(t *testing.T, h household) {
		s := add(h.anna, h.fields)
		h.Sleep(time.Second)
		before := databaseSum(h)
		s.poke()
		h.Sleep(20 * time.Minute)
		Equal(t, "the database after good reads", databaseSum(h), before)
		read, err := time.Parse(time.RFC3339, s.get().Get("gelesen"))
		h.Check(err)
		Equal(t, "whole minutes since the last read", (h.Now().Sub(read) - 1).Truncate(time.Minute), 0)

		h.setBroken(true)
		h.Sleep(time.Minute)
		failing := databaseSum(h)
		if failing == before {
			t.Error("the first failure was not stored")
		}
		h.Sleep(30 * time.Minute)
		Equal(t, "the database after further failures", databaseSum(h), failing)
	})
}

func TestTheTimeOfTheLastReadSurvivesARestart(t *testing.T) {
	forKinds(t, everyKind, func(_ *testing.T, h household) {
		s := add(h.anna, h.fields)
		h.Sleep(time.Hour)
		read := s.get().Get("gelesen")
		h.setBroken(true)
		h.Restart()
		s.get().Has("gelesen", read)
	})
}

func TestMaintenanceRestsReads(t *testing.T) {
	forKinds(t, everyKind, func(_ *testing.T, h household) {
		s := add(h.anna, h.fields)
		h.anna.Do("PUT werkbank/wartung", `{"aktiv":true}`).Want(200)
		h.setMail(4)
		h.Anonymous().Do("POST "+s.pokePath, "").Want(503)
		h.Sleep(time.Hour)
		counters, err := h.App.Counters.Of(h.anna.User.ID)
		h.Check(err)
		Equal(h.T, "neuePost during maintenance", counters.NewMail, 2)
		h.anna.Do("PUT werkbank/wartung", `{"aktiv":false}`).Want(200)
		h.Sleep(0)
		s.get().Has("zahlen.neuePost", "4")
	})
}

func TestAPokeLeadsToAMessageAfterOneWait(t *testing.T) {
	forKinds(t, everyKind, func(t *testing.T, h household) {
		s, receiver := add(h.anna, h.fields), h.Receiver("http://nodered.lan:1880/zaehler")
		h.anna.Webhook(receiver.URL)
		receiver.One()
		h.Sleep(time.Minute)
		h.setMail(3)
		start := h.Now()
		s.poke()
		h.Sleep(time.Minute)
		got := receiver.One()
		Equal(t, "delay", got.At.Sub(start), 3*time.Second)
		Equal(t, "neuePost", got.Counters.NewMail, 3)
	}, rarelyPolled)
}

func TestAPokeMayCarryAWholeDocument(t *testing.T) {
	inHousehold(t, "dms", func(_ *testing.T, h household) {
		h.Anonymous().Do("POST "+add(h.anna, h.fields).pokePath, strings.Repeat("%PDF", 2<<20)).Want(202)
	})
}

func TestTheFieldsOfOtherKindsAreNull(t *testing.T) {
	inHousehold(t, "dms", func(_ *testing.T, h household) {
		add(h.anna, h.fields).get().Has("url", h.place, "pfad", "null", "postTags", "null", "nurEigene", "null")
	})
}

func TestAPokeCountsForOthersOnTheSamePlace(t *testing.T) {
	forKinds(t, everyKind, func(_ *testing.T, h household) {
		h.approve(strconv.Quote(h.place))
		annas, bens := add(h.anna, h.fields), add(h.User("ben"), h.fields)
		elsewhere := newFolder(h.World)
		other := add(h.anna, elsewhere.fields)
		h.setMail(6)
		elsewhere.setMail(1)
		h.Anonymous().Do("GET "+annas.pokePath, "anything").Want(202)
		h.Sleep(3 * time.Second)
		bens.get().Has("zahlen.neuePost", "6")
		other.get().Has("zahlen.neuePost", "0")
	}, rarelyPolled)
}

func TestBelongsToItsOwner(t *testing.T) {
	forKinds(t, everyKind, func(t *testing.T, h household) {
		h.approve(strconv.Quote(h.place))
		s := add(h.User("ben"), h.fields)
		for _, method := range []string{"GET ", "PATCH ", "DELETE "} {
			h.anna.Do(method+s.path, `{"name":"mine"}`).Want(404)
		}
		h.anna.Do("PATCH ich/quellen/none", "{"+h.fields+"}").Want(404)
		seen, err := h.App.Sources.Outside()
		h.Check(err)
		Equal(t, "the numbers that an admin sees", seen[0].Numbers, counter.Numbers{})
		Equal(t, "the poke address that an admin sees", seen[0].PokePath(), "")
	})
}

func TestAFieldOfAnotherKindIsRefused(t *testing.T) {
	foreign := map[string][]string{
		"ordner":    {`"url":"http://dms.lan"`, `"token":"x"`, `"postTags":[1]`},
		"dms":       {`"pfad":"/srv"`, `"zaehler":"anstehend"`, `"fristFeld":1`, `"nurEigene":false`},
		"paperless": {`"pfad":"/srv"`, `"zaehler":"anstehend"`},
	}
	forKinds(t, everyKind, func(_ *testing.T, h household) {
		s := add(h.anna, h.fields)
		for _, field := range foreign[s.get().Get("art")] {
			name := strings.Split(field, `"`)[1]
			h.anna.Do("POST ich/quellen", "{"+h.fields+","+field+"}").Want(422, name+": This field does not apply")
			s.patch("{"+field+"}").Want(422, name+": This field does not apply")
		}
		s.patch(`{"art":"zahlen"}`).Want(422, "cannot be changed")
	})
}

func TestIsRenamedEvenWhileItFails(t *testing.T) {
	forKinds(t, everyKind, func(_ *testing.T, h household) {
		s := add(h.anna, h.fields)
		h.setBroken(true)
		s.patch(`{"name":" Büro "}`).Want(200).Has("name", "Büro")
		s.patch(`{"name":""}`).Want(422)
		s.patch("{}").Want(422)
		s.get().Has("name", "Büro", "zahlen.neuePost", "2")

		b := h.anna.Browser()
		b.Post("/profil/quellen/1", "name", "Keller", "pfad", h.place, "url", h.place, "token", "",
			"schlaeft.von", "", "schritt", "").Want(200, "Saved")
		s.get().Has("name", "Keller", "zahlen.neuePost", "2")
	})
}

func TestTheTokenIsSealedAndStaysWithItsOrigin(t *testing.T) {
	forKinds(t, servers, func(t *testing.T, h household) {
		tokens := []string{dmsToken, paperlesstest.Token("anna")}
		s, other := add(h.anna, h.fields), h.Receiver("http://other.lan")
		s.patch(fmt.Sprintf(`{"url":%q}`, other.URL)).Want(422, "token: ", "another server")
		s.patch(fmt.Sprintf(`{"url":%q,"token":" "}`, other.URL)).Want(422, "another server")
		other.Want(0)
		s.patch(fmt.Sprintf(`{"url":%q}`, strings.ToUpper(h.place)+"/")).Want(200).Has("url", h.place).Lacks(tokens...)
		h.Restart()
		s.get().Has("fehler", "null")
		h.anna.Do("GET werkbank/protokoll", "").Want(200, "quelle.geaendert").Lacks(tokens...)
		for _, token := range tokens {
			if h.DataHolds(token) || strings.Contains(h.Log(), token) {
				t.Errorf("%s is in the database or the log", token)
			}
		}
	})
}

func TestLimitsOfTimeAndSizeAndNoRedirect(t *testing.T) {
	forKinds(t, servers, func(t *testing.T, h household) {
		s, other := add(h.anna, h.fields), h.Receiver("http://other.lan")
		for want, answer := range misbehaviours(other.URL) {
			h.server.Answer(answer)
			s.poke()
			h.Sleep(2 * time.Minute)
			s.get().Want(200, want).Has("zahlen.neuePost", "2")
			h.setBroken(false)
			s.patch("{}").Want(200).Has("fehler", "null")
		}
		other.Want(0)
		Equal(t, "stand", h.anna.Counters().Stand, 1)
	}, rarelyPolled)
}

func TestAPublicAddressIsNeverReadInTheClear(t *testing.T) {
	forKinds(t, servers, func(t *testing.T, h household) {
		s := add(h.anna, h.fields)
		h.Sleep(21 * time.Second) // the idle connection ends
		dialled := len(h.Net.Dialled())
		h.Net.Name("dms.lan", "203.0.113.9")
		h.Net.Name("paperless.lan", "::ffff:203.0.113.9")
		h.Sleep(time.Minute)
		s.get().Want(200, "outside the home network")
		Equal(t, "connections", len(h.Net.Dialled()), dialled)
	})
}
