package app

// buildEvents makes event webhooks and the alerts that feed them.
func (a *App) buildEvents() error { return nil }
