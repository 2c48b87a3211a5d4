package app

import (
	"zaehlwerk/app/transport/outbound"
)

// build makes the parts, in the order in which a number passes them. Each step
// also says whom its part listens to: no part knows who listens to it.
func (a *App) build() {
	a.buildHousehold()
	client := a.newClient(a.Config.Home.Guard)
	a.buildProvider(client)
	a.buildCounters()
	a.buildSources(client)
	a.buildReminders()
	a.buildWebhooks(client)
	a.buildEvents()
	a.buildAlerts()
	a.buildBackups()
}

func (a *App) newClient(guard outbound.Guard) *outbound.Client {
	client := outbound.NewClient(a.options.Network, guard, a.Config.Roots, a.options.Clock)
	a.closers = append(a.closers, func() error {
		client.Close()
		return nil
	})
	return client
}
