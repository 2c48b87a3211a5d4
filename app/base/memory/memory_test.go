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

func TestAValueIsHeldForAnHourFromItsOwnStart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var h memory.Held[string, string]
		h.Put("anna", "first")
		h.Put("ben", "his")
		time.Sleep(30 * time.Minute)
		h.Put("anna", "second")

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
		h.Put("anna", value)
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
