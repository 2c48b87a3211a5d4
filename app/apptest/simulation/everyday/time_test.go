package everyday_test

import (
	"bytes"
	"context"
	"time"

	"filippo.io/age"

	"zaehlwerk/backup"
)

func (h *household) now() time.Time { return h.world.Now().In(h.zone) }

func (h *household) timeOfDay() time.Duration {
	hour, minute, _ := h.now().Clock()
	return time.Duration(hour)*time.Hour + time.Duration(minute)*time.Minute
}

// at is a time of day, some days from now.
func (h *household) at(days int, timeOfDay time.Duration) time.Time {
	year, month, day := h.now().Date()
	return time.Date(year, month, day+days, 0, int(timeOfDay.Minutes()), 0, 0, h.zone)
}

// nextTurn is the next time at which numbers or phones change by themselves.
func (h *household) nextTurn() time.Time {
	for _, turn := range []time.Duration{quietUntil, morning, quietFrom} {
		if turn > h.timeOfDay() {
			return h.at(0, turn)
		}
	}
	return h.at(1, 0)
}

// pass lets time go by, and compares after each turn. It does not end shortly before one.
func (h *household) pass(d time.Duration) {
	end := h.now().Add(d)
	for h.nextTurn().Before(end.Add(40 * time.Minute)) {
		h.waitUntil(h.nextTurn().Add(2 * time.Minute))
		h.beginDay(dayOf(h.now()))
		h.compare()
		if end.Before(h.now()) {
			end = h.now()
		}
	}
	h.waitUntil(end)
}

// waitUntil mostly sets the clock forward over the idle hours, as the app's look at
// its timers each minute would be most of a history's work. The last minutes do pass.
func (h *household) waitUntil(end time.Time) {
	const lived = 4 * time.Minute
	if !h.isPatient && end.Sub(h.now()) > 5*lived {
		h.world.SetClock(end.Add(-lived))
	}
	h.world.Sleep(end.Sub(h.now()))
}

// awaitCalm keeps every phone below five messages an hour. Beyond that it gathers news, which is not modelled.
func (h *household) awaitCalm() {
	for i := range h.handsets {
		if rang := h.handsets[i].rang; len(rang) >= 3 {
			h.pass(max(rang[len(rang)-3].Add(time.Hour).Sub(h.now()), 0))
		}
	}
}

// catchUp gives Paperless's worker, the sources and the phones their time, and then compares.
func (h *household) catchUp() {
	h.world.Sleep(10 * workerLag)
	for i := range h.documents {
		h.documents[i].marks = h.documents[i].afterWorkflow()
	}
	if h.mustPoke {
		h.poke()
	}
	h.world.Sleep(90 * time.Second)
	h.readAll()
	h.compare()
}

func (h *household) halt() {
	if h.oneIn(2) {
		h.say("the app is killed")
		h.world.Crash()
	} else {
		h.say("the app is stopped")
		h.world.Stop()
	}
}

func (h *household) start() {
	h.say("the app starts")
	h.world.Start()
	h.forgetTitles()
	h.beginDay(dayOf(h.now()))
}

func (h *household) restart() {
	h.halt()
	h.start()
}

// stayOffForDays first lets the news go out, as the model does not know whether a stop comes before or after that.
func (h *household) stayOffForDays() {
	h.catchUp()
	h.halt()
	h.world.Sleep(h.at(1+h.random.IntN(3), pick(h, []time.Duration{5 * time.Hour, 9 * time.Hour})).Sub(h.now()))
	for range h.random.IntN(3) {
		h.doOneOf([]action{{1, (*household).receiveLetter}, {1, (*household).editInPaperless}})
		h.changeFiles()
	}
	h.start()
}

// backupFile is a backup, and what the model had stored when that was made.
type backupFile struct {
	data   []byte
	secret backup.Secret
	stored stored
}

func (h *household) backUpOrRestore() {
	h.catchUp()
	if h.backup == nil {
		h.backUp()
	} else {
		h.restore()
	}
}

func (h *household) backUp() {
	h.say("the admin makes a backup")
	identity, err := age.GenerateX25519Identity()
	h.world.Check(err)
	secret, err := backup.Identity(identity.String())
	h.world.Check(err)
	var file bytes.Buffer
	h.world.Check(h.world.App.Backups.Create(context.Background(), "admin", &file, identity.Recipient()))
	h.backup = &backupFile{file.Bytes(), secret, h.clone()}
}

// restore takes the app back to the backup. Paperless and the folders stay as they are.
func (h *household) restore() {
	h.say("the admin restores the backup")
	backups := h.world.App.Backups
	token, err := backups.Stage(context.Background(), bytes.NewReader(h.backup.data), h.backup.secret)
	h.world.Check(err)
	defer backups.Unstage(token)
	unpacked, err := backups.Staged(token)
	h.world.Check(err)
	_, err = backups.Restore(context.Background(), "admin", unpacked, backup.Choices{Resend: h.oneIn(2)})
	h.world.Check(err)

	h.stored, h.backup = h.backup.stored, nil
	for i := range h.sources {
		h.sources[i].isFresh = true
	}
	clear(h.browsers[:])
	h.forgetTitles()
	h.beginDay(dayOf(h.now()))
	h.reached[restored]++
}
