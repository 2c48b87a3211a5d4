package display_test

import (
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
)

// follower asks as the display's script does.
type follower struct {
	world     *World
	path, tag string
}

type answer struct {
	Response
	after time.Duration
}

func follow(w *World, path string) follower {
	return follower{w, path, w.Browser().Get(path + "/stand").Want(200).Get("tag")}
}

// next asks for the next board, and returns once the request waits or is answered.
func (f follower) next() <-chan answer {
	answered, begun := make(chan answer, 1), time.Now()
	go func() {
		reply := f.world.Browser().Get(f.path + "/stand?bekannt=" + f.tag)
		answered <- answer{reply, time.Since(begun)}
	}()
	f.world.Sleep(0)
	return answered
}

func TestAWaitEndsAtItsOwnChangeAndAtNoOther(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, ben := w.User("anna"), w.User("ben")
		open := follow(w, displayOf(anna))
		quiet := <-open.next()
		Equal(t, "the wait without a change", quiet.after, 25*time.Second)
		quiet.Want(200).Has("tag", open.tag)

		waiting := open.next()
		ben.Push(1)
		w.Sleep(time.Second)
		anna.Push(7)
		changed := <-waiting
		Equal(t, "the wait", changed.after, time.Second)
		Equal(t, "the board", words(changed.Get("board")), "Neue Post 7 Zu erledigen 0 Anstehend 0 Überfällig 0")
		Equal(t, "the wait of one that missed the change", (<-open.next()).after, 0)
	})
}

func TestARevokedDisplayGoesBlankAtOnce(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna := w.User("anna")
		home := w.Group("Haushalt", anna, w.User("ben"))
		key, err := w.App.Accounts.CreateKey("anna", home.User, "", "zaehler")
		w.Check(err)
		waiting := follow(w, "/anzeige/"+key).next()
		w.Sleep(time.Second)
		anna.Leave(home)
		refused := <-waiting
		Equal(t, "the wait", refused.after, time.Second)
		refused.Want(401, "no longer").Lacks("Neue Post").Has("pause", "30000", "offline", "")
	})
}

func TestAWaitDoesNotHoldUpAStop(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		waiting := follow(w, displayOf(w.User("anna"))).next()
		w.Stop()
		last := <-waiting
		last.Want(200)
		Equal(t, "the wait", last.after, 0)
	})
}

func TestDisplaysBeyondTheLimitAskAgainInsteadOfWaiting(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna := w.User("anna")
		open := follow(w, displayOf(anna))
		var waiting []<-chan answer
		for range 64 {
			waiting = append(waiting, open.next())
		}
		crowded := <-open.next()
		Equal(t, "the wait of one too many", crowded.after, 0)
		crowded.Want(200).Has("pause", "2000")

		w.Sleep(time.Second)
		anna.Push(1)
		for _, answered := range waiting {
			Equal(t, "the wait", (<-answered).after, time.Second)
		}
		Equal(t, "the wait once there is room", (<-follow(w, open.path).next()).after, 25*time.Second)
	})
}
