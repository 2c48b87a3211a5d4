package webhook_test

import (
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"zaehlwerk/app"
	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
)

func TestAChangeOutlivesACrashASecondLater(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		start := h.Now()
		h.anna.Push(1)
		h.Sleep(time.Second)
		h.Crash()
		h.Start()
		h.Sleep(time.Hour)
		got := h.receiver.One()
		Equal(t, "delay", got.At.Sub(start), 3*time.Second)
		Equal(t, "neuePost", got.Counters.NewMail, 1)
	})
}

func TestAnAttemptThatACrashCutsIsRepeatedInItsPlace(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.failOnce()
		h.receiver.Answer(Hang)
		h.Sleep(31 * time.Second)
		h.Crash()
		h.receiver.Answer(nil)
		h.Start()
		h.Sleep(time.Hour)
		got := h.receiver.Want(2)
		Equal(t, "body", got[1].Body, got[0].Body)
		Equal(t, "number", got[1].Header.Get("X-DMS-Versuch"), "2")
		Equal(t, "spacing", got[1].At.Sub(got[0].At), 30*time.Second)
	})
}

func TestAfterALostResultEvenTheOldNumbersAreSent(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.receiver.Answer(Hang)
		h.anna.Push(1)
		h.Sleep(4 * time.Second)
		h.Crash()
		h.receiver.Answer(nil)
		h.Start()
		h.anna.Push(0)
		h.Sleep(time.Hour)
		Equal(t, "neuePost", h.receiver.Want(2)[1].Counters.NewMail, 0)
	})
}

func TestAStopLetsAnAttemptFinish(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.receiver.Answer(slowly(4900*time.Millisecond, 200))
		h.anna.Push(1)
		h.Sleep(3 * time.Second)
		start := h.Now()
		h.Restart()
		Equal(t, "the stop took", h.Now().Sub(start), 4900*time.Millisecond)
		h.Sleep(time.Hour)
		h.receiver.One()
	})
}

func TestTimeSpentStoppedUsesUpNoAttempt(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.failOnce()
		h.Stop()
		h.Sleep(72 * time.Hour)
		h.Start()
		h.Sleep(time.Minute - 1)
		Equal(t, "number", h.receiver.One().Header.Get("X-DMS-Versuch"), "2")
	})
}

var clockSteps = map[string]func(time.Time) time.Time{
	"an hour back": func(now time.Time) time.Time { return now.Add(-time.Hour) },
	"a day ahead":  func(now time.Time) time.Time { return now.Add(24 * time.Hour) },
	"to 1970":      func(time.Time) time.Time { return time.Unix(0, 0) },
}

func TestAStepOfTheClockNeitherStretchesNorSkipsAnything(t *testing.T) {
	for name, step := range clockSteps {
		t.Run(name, func(t *testing.T) {
			inHousehold(t, func(t *testing.T, h household) {
				h.receiver.Answer(Status(500))
				start := time.Now()
				h.anna.Push(1)
				for _, pause := range []time.Duration{time.Second, 10 * time.Second, 5 * time.Minute, 3 * time.Hour} {
					h.Sleep(pause)
					h.SetClock(step(h.Now()))
				}
				h.Sleep(20 * time.Hour)
				got := h.receiver.Want(12)
				Equal(t, "wait", got[0].Elapsed.Sub(start), 3*time.Second)
				for i, delay := range ladder {
					Equal(t, "delay", got[i+1].Elapsed.Sub(got[i].Elapsed), delay)
					Equal(t, "number", got[i+1].Header.Get("X-DMS-Versuch"), strconv.Itoa(i+2))
				}
			})
		})
	}
}

func TestABootWithAWrongClockDelaysNoLongerThanTheStep(t *testing.T) {
	for name, step := range clockSteps {
		t.Run(name, func(t *testing.T) {
			inHousehold(t, func(t *testing.T, h household) {
				h.failOnce()
				h.Sleep(40 * time.Second)
				h.receiver.One()
				h.receiver.Answer(nil)
				h.Stop()
				right := h.Now()
				h.SetClock(step(right))
				h.Start()
				h.Sleep(10 * time.Second)
				h.SetClock(right.Add(10 * time.Second))
				h.Sleep(50 * time.Second)
				Equal(t, "number", h.receiver.One().Header.Get("X-DMS-Versuch"), "3")
			})
		})
	}
}

func TestAJumpMovesTheTimesOnlyOnce(t *testing.T) {
	jump := func(h household) { h.SetClock(h.Now().Add(72 * time.Hour)) }
	for name, pushAndJump := range map[string]func(household){
		"with a command beside the server": func(h household) {
			command, err := app.Attach(h.App.Config, h.Options())
			h.Check(err)
			h.anna.Push(7)
			jump(h)
			h.Check(command.DB.Write(func(*db.Tx) error { return nil }))
			h.Check(command.Close())
		},
		"amid a commit": func(h household) {
			release := make(chan struct{})
			go func() { h.Check(h.App.DB.Write(func(*db.Tx) error { <-release; return nil })) }()
			synctest.Wait()
			go h.anna.Push(7)
			synctest.Wait()
			jump(h)
			close(release)
		},
	} {
		t.Run(name, func(t *testing.T) {
			inHousehold(t, func(t *testing.T, h household) {
				pushAndJump(h)
				h.Sleep(3*time.Second - time.Millisecond)
				h.receiver.Want(0)
				h.Sleep(time.Millisecond)
				Equal(t, "neuePost", h.receiver.One().Counters.NewMail, 7)
			})
		})
	}
}
