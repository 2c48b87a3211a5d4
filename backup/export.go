package backup

import (
	"context"
	"io"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/backup/export"
)

const actionExported audit.Action = "export.erstellt"

// ExportAll writes the full export of everyone's data.
func (s *Service) ExportAll(ctx context.Context, actor string, w io.Writer) error {
	err := s.DB.View(ctx, func(q db.Querier) error {
		return export.Export{From: q, User: export.Everyone, Now: s.DB.Now().In(s.Config.Zone)}.Write(w)
	})
	if err == nil {
		s.note(actor, actionExported, "")
	}
	return explain(err)
}

// ExportOwn writes the full export of one user's data.
func (s *Service) ExportOwn(ctx context.Context, user account.User, w io.Writer) error {
	return s.DB.View(ctx, func(q db.Querier) error {
		if _, err := account.Get(q, user.ID); err != nil { // the zero user would get everyone's
			return err
		}
		return export.Export{From: q, User: user.ID, Now: s.DB.Now().In(s.Accounts.Zone(user))}.Write(w)
	})
}
