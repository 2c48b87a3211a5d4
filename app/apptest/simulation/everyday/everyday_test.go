// Package everyday_test runs the whole app through weeks of a household's life: entries, letters in Paperless and
// files in folders come, people deal with them and change their minds, and the machine restarts or is restored.
//
// A model (the files model*_test.go) knows the manual's rules and none of the app's code. After each episode it
// says what everyone's numbers are, which titles they see, and which news each phone has heard.
//
// A failing history prints its seed and its story. To run it again, or to run others:
//
//	go test ./app/apptest/simulation/everyday -seed 17 -histories 1
package everyday_test

import (
	"cmp"
	"flag"
	"fmt"
	"testing"
	"time"

	"zaehlwerk/app/apptest"
	"zaehlwerk/app/config"
)

var (
	seedFlag      = flag.Uint64("seed", 0, "the seed of the first history")
	historiesFlag = flag.Int("histories", histories, "how many histories to run")
)

// action is something that can happen. It does nothing if there is nothing to do it to.
type action struct {
	weight int
	do     func(*household)
}

var everydayActions = []action{
	{7, (*household).addEntry},
	{2, (*household).moveEntry},
	{1, (*household).renameEntry},
	{1, (*household).deleteEntry},
	{1, (*household).importEntries},
	{6, (*household).receiveLetter},
	{3, (*household).editInPaperless},
	{4, (*household).changeFiles},
	{8, (*household).tick},
	{2, (*household).markRead},
	{4, (*household).postpone},
	{7, (*household).rest},
	{8, (*household).undo},
	{3, (*household).changeMembership},
}

// upheavals end an episode, often while its news is still on its way.
var upheavals = []action{
	{2, (*household).restart},
	{2, (*household).stayOffForDays},
	{2, (*household).backUpOrRestore},
	{3, (*household).addOrDeleteSource},
	{2, (*household).cutOffPaperless},
}

var pauses = []time.Duration{
	0, 0, 0, 0, 15 * time.Minute, 15 * time.Minute, 3 * time.Hour, 11 * time.Hour, 26 * time.Hour,
}

// milestone is a situation that the histories must keep reaching, or they would test less than they seem to.
type milestone string

const (
	heardNews     milestone = "news heard"
	heardLater    milestone = "news held over the night"
	heardRest     milestone = "ends of rests heard"
	namedOnDevice milestone = "titles on a device"
	countedOnce   milestone = "things in several sources"
	tickedRepeat  milestone = "repeats ticked"
	undoneByOther milestone = "deeds undone by another"
	undoneFlow    milestone = "workflows undone"
	restCameBack  milestone = "rests brought back by an undo"
	besideCutOff  milestone = "deeds beside a source that is cut off"
	restored      milestone = "restores"
)

var milestones = []milestone{
	heardNews, heardLater, heardRest, namedOnDevice, countedOnce, tickedRepeat, undoneByOther, undoneFlow,
	restCameBack, besideCutOff, restored,
}

func TestEverydayLife(t *testing.T) {
	// Sources are poked when something changes. Polling them each minute would only take time.
	seldom := func(flags *config.Flags) { flags.PollInterval = "12h" }
	reached, first := map[milestone]int{}, cmp.Or(*seedFlag, firstSeed())
	for i := range uint64(*historiesFlag) {
		t.Run(fmt.Sprint("seed ", first+i), func(t *testing.T) {
			apptest.Run(t, func(t *testing.T, w *apptest.World) {
				h := newHousehold(t, w, first+i, reached)
				for range episodes {
					h.episode()
				}
			}, seldom)
		})
	}
	t.Log(reached)
	for _, m := range milestones {
		if reached[m] == 0 && *historiesFlag >= histories && *seedFlag == 0 && !t.Failed() {
			t.Errorf("no history got as far as: %s", m)
		}
	}
}

// episode has a few things happen in one instant, lets the app catch up, and compares it with the model.
func (h *household) episode() {
	h.pass(pick(h, pauses))
	h.awaitCalm()
	if len(h.cutOff) > 0 && h.oneIn(6) {
		h.setCutOff()
		h.catchUp()
		return
	}
	h.upheavalFollows = h.oneIn(4)
	for range 1 + h.random.IntN(4) {
		h.doOneOf(everydayActions)
	}
	if h.upheavalFollows {
		h.doOneOf(upheavals)
	}
	h.catchUp()
}

func (h *household) doOneOf(actions []action) {
	var weighted []action
	for _, a := range actions {
		for range a.weight {
			weighted = append(weighted, a)
		}
	}
	pick(h, weighted).do(h)
}

func pick[T any](h *household, from []T) T { return from[h.random.IntN(len(from))] }

func (h *household) oneIn(n int) bool { return h.random.IntN(n) == 0 }
