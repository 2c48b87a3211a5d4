//go:build soak

package soak

import (
	"fmt"
	"net/http"
	"testing"

	"zaehlwerk/e2e/harness"
)

// writer is one user, who in turn pushes a number, adds a to-do and publishes
// an event. It knows what was acknowledged.
type writer struct {
	harness.Client
	number int
	// done counts the acknowledged writes. The next may have been tried already.
	done   int
	events []string
}

// next makes the next write, or repeats the one that was not acknowledged.
func (w *writer) next() (status int, reply string) {
	round := w.done/3 + 1
	event := fmt.Sprintf("%08d-0000-4000-8000-%012d", w.number, round)
	switch w.done % 3 {
	case 0:
		status, reply = try(w.Client, "PUT ich/zahlen/scanner", fmt.Sprintf(`{"neuePost":%d}`, round))
	case 1:
		status, reply = try(w.Client, fmt.Sprint("PUT ich/eintraege/todo-", round),
			`{"art":"aufgabe","titel":"Steuererklärung"}`)
	default:
		status, reply = try(w.Client, "POST ereignisse",
			fmt.Sprintf(`{"id":%q,"type":%q,"data":{"round":%d}}`, event, eventType, round))
	}
	if status == http.StatusAccepted {
		w.events = append(w.events, event)
	}
	if acknowledged(status) {
		w.done++
	}
	return status, reply
}

func acknowledged(status int) bool { return status/100 == 2 }

// countersAfter is what so many writes add up to.
func countersAfter(writes int) counters {
	pushes, toDos := (writes+2)/3, (writes+1)/3
	return counters{NewMail: pushes, ToDo: toDos, Stand: pushes + toDos}
}

// checkNothingLost allows for the one write whose reply did not come, whole or not at all.
func (w *writer) checkNothingLost(t *testing.T) {
	t.Helper()
	if got := countersOf(w.Client); got != countersAfter(w.done) && got != countersAfter(w.done+1) {
		t.Fatalf("user %d has %+v, but was promised %+v", w.number, got, countersAfter(w.done))
	}
}

// checkToDos looks for each acknowledged to-do itself.
func (w *writer) checkToDos() {
	for round := range countersAfter(w.done).ToDo {
		w.Call(fmt.Sprint("GET ich/eintraege/todo-", round+1), "", nil)
	}
}
