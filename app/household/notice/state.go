package notice

import (
	"time"

	"zaehlwerk/app/base/calendar"
)

// State is what monitors and receivers learn of a [Report].
type State struct {
	OK       bool    `json:"ok"`
	Sources  int     `json:"quellen" jsonschema:"how many sources raise the !"`
	Webhooks int     `json:"webhooks" jsonschema:"how many counter webhooks raise the !"`
	Since    *string `json:"seit" jsonschema:"since when the first of them does"`
}

// InstanceState is the [State] of all accounts, and of what belongs to none.
type InstanceState struct {
	State
	EventWebhooks int `json:"ereignisWebhooks"`
	Backup        int `json:"sicherung"`
	Mail          int `json:"mail"`
}

// State sums up an account's report.
func (r Report) State() State { return r.stateOf(Sources, Webhooks) }

// InstanceState sums up the report for [Everyone].
func (r Report) InstanceState() InstanceState {
	return InstanceState{
		State:         r.stateOf(Sources, Webhooks, EventWebhooks, Backup, Mail),
		EventWebhooks: r[EventWebhooks].Count,
		Backup:        r[Backup].Count,
		Mail:          r[Mail].Count,
	}
}

func (r Report) stateOf(topics ...Topic) State {
	state := State{OK: true, Sources: r[Sources].Count, Webhooks: r[Webhooks].Count}
	var first time.Time
	for _, topic := range topics {
		if !r.Raises(topic) {
			continue
		}
		state.OK = false
		first = calendar.Sooner(first, r[topic].Since)
	}
	if !first.IsZero() {
		state.Since = new(calendar.Stamp(first))
	}
	return state
}
