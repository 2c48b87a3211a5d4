package web

import (
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/views"
)

func auditRoutes() []route { return []route{page(views.AuditPath, admins, showAuditLog)} }

func showAuditLog(v *visit) error {
	lines, first, next, err := paged(v, views.AuditPath, v.Audit.List, func(l audit.Line) db.ID { return l.ID })
	if err != nil {
		return err
	}
	return v.render(views.AuditLog(v.page(), lines, first, next))
}
