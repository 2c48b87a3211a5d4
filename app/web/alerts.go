package web

import (
	"github.com/a-h/templ"

	"zaehlwerk/views"
)

func (s *server) alertRoutes() []route { return nil }

// alertSection is „Alarme“ on the page of notifications.
func (v *visit) alertSection(views.Page) (templ.Component, error) { return templ.NopComponent, nil }
