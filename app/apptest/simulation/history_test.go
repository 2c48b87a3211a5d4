package simulation_test

import (
	"fmt"
	"slices"
	"time"

	"pgregory.net/rapid"
)

// essentialActions is how many of the first actions every history draws from.
const essentialActions = 3

// actions are what can happen. Shrinking prefers the earlier ones.
var actions = []struct {
	weight int
	do     func(*household, dice)
}{
	{8, (*household).changeNumbers},
	{5, (*household).changeMood},
	{4, (*household).publish},
	{4, (*household).probe},
	{2, (*household).reboot},
	{2, (*household).crash},
	{2, (*household).crashInFlight},
	{2, (*household).jump},
	{2, (*household).toggleMaintenance},
	{2, (*household).changeApproval},
	{2, (*household).switchAsOwner},
	{1, (*household).switchAsAdmin},
	{1, (*household).renewSecret},
	{1, (*household).editWebhook},
	{1, (*household).addWebhook},
	{1, (*household).deleteWebhook},
	{1, (*household).switchEventWebhook},
	{1, (*household).rotateEventSecret},
	{1, (*household).resendEvents},
	{1, (*household).backUp},
	{2, (*household).restore},
	{3, (*household).chooseRefresh},
	{2, (*household).restartReceiver},
	{3, (*household).changeMembership},
	{2, (*household).toggleCounting},
	{3, (*household).changeArchive},
}

// step is an action and the pause after it.
type step struct {
	action int
	dice   dice
	pause  time.Duration
}

// GoString keeps rapid's print of a history short. The story follows it.
func (s step) GoString() string { return fmt.Sprint(s.action) }

// dice make an action's choices. They fit any state, so a step stays valid
// when shrinking removes those before it.
type dice struct{ which, how int }

func pick[T any](from []T, die int) *T { return &from[die%len(from)] }

// mostly is true two times out of three, which keeps most things switched on.
func mostly(die int) bool { return die%3 != 0 }

// histories makes histories that each keep to about half of the actions,
// so that those meet far more often than in an even mix.
func histories(p plan) *rapid.Generator[[]step] {
	return rapid.Custom(func(t *rapid.T) (history []step) {
		var weighted []int
		for i, action := range actions {
			if i < essentialActions || rapid.Bool().Draw(t, "action") {
				weighted = append(weighted, slices.Repeat([]int{i}, action.weight)...)
			}
		}
		pauses := p.pauses[:len(p.pauses)-roll(t)%(p.optionalPauses+1)]
		steps := rapid.Custom(func(t *rapid.T) step {
			return step{*pick(weighted, roll(t)), dice{roll(t), roll(t)}, *pick(pauses, roll(t))}
		})
		// A slice from rapid is rarely much longer than its minimum, and never
		// shrinks below it. So each step has a switch, which shrinks to off.
		for range p.steps {
			if taken, s := rapid.Uint16().Draw(t, "taken"), steps.Draw(t, "step"); taken != 0 {
				history = append(history, s)
			}
		}
		return history
	})
}

// roll is a fair die. rapid's integers favour small values, its booleans do not.
func roll(t *rapid.T) (die int) {
	for range 10 {
		die *= 2
		if rapid.Bool().Draw(t, "bit") {
			die++
		}
	}
	return die
}
