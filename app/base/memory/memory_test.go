package memory_test

import (
	"maps"
	"runtime"
	"testing"
	"testing/synctest"
	"time"
	"weak"

	"zaehlwerk/app/base/memory"
)

func TestAMapKeepsTheFirstOfTwoAndDeletesOnlyTheValueThatWasSeen(t *testing.T) {
	var m memory.Map[string, int]
	if got, found := m.Load("a"); got != 0 || found {
		t.Errorf("an empty map has %d, %v", got, found)
	}
	m.LoadOrStore("a", 1)
	if got, found := m.LoadOrStore("a", 2); got != 1 || !found {
		t.Errorf("the second store gives %d, %v, want the first value", got, found)
	}
	m.Store("b", 2)
	isTwo := func(value int) bool { return value == 2 }
	m.DeleteIf("a", isTwo)
	m.DeleteIf("b", isTwo)
	if got, want := m.Snapshot(), map[string]int{"a": 1}; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAValueIsHeldForItsLifeFromItsOwnStart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var h memory.Held[string, string]
		h.Put("anna", "first", time.Hour)
		h.Put("ben", "his", time.Hour)
		time.Sleep(30 * time.Minute)
		h.Put("anna", "second", time.Hour)

		expect := func(key, want string) {
			t.Helper()
			synctest.Wait()
			if got, found := h.Get(key); got != want || found != (want != "") {
				t.Errorf("%s has %q, %v, want %q", key, got, found, want)
			}
		}
		time.Sleep(time.Hour - time.Second)
		expect("anna", "second")
		expect("ben", "")
		time.Sleep(time.Second)
		expect("anna", "")
	})
}

func TestAValueThatIsReplacedOrDroppedTakesNoMoreMemory(t *testing.T) {
	var h memory.Held[string, *[1 << 20]byte]
	put := func() weak.Pointer[[1 << 20]byte] {
		value := new([1 << 20]byte)
		h.Put("anna", value, time.Hour)
		return weak.Make(value)
	}
	replaced, dropped := put(), put()
	h.Drop("anna")
	runtime.GC()
	if replaced.Value() != nil {
		t.Error("the replaced value is still in memory")
	}
	if dropped.Value() != nil {
		t.Error("the dropped value is still in memory")
	}
	runtime.KeepAlive(&h)
}

func TestAFullMemoryForgetsTheOldest(t *testing.T) {
	var h memory.Held[int, int]
	for i := range 1002 {
		h.Put(i, i, time.Hour)
	}
	for key, want := range map[int]bool{0: false, 1: false, 2: true, 1001: true} {
		if _, found := h.Take(key); found != want {
			t.Errorf("value %d is found: %v, want %v", key, found, want)
		}
		if _, found := h.Take(key); found {
			t.Errorf("value %d can be taken twice", key)
		}
	}
}

func TestOnlyTheOwnersLatestTicketGivesTheSecret(t *testing.T) {
	var tickets memory.Tickets[string, string]
	older, latest := tickets.Issue("anna", "first"), tickets.Issue("anna", "second")
	for _, try := range []struct{ owner, ticket, want string }{
		{"anna", latest, "second"}, {"anna", older, ""}, {"ben", latest, ""}, {"ben", "", ""},
	} {
		if got, found := tickets.Redeem(try.owner, try.ticket); got != try.want || found != (got != "") {
			t.Errorf("%s gets %q, %v, want %q", try.owner, got, found, try.want)
		}
	}
}
