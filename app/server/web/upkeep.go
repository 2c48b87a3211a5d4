package web

import (
	"io"
	"slices"

	"filippo.io/age"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/household/maintenance"
	"zaehlwerk/backup"
	"zaehlwerk/backup/export"
	"zaehlwerk/views"
)

const backupType = "application/octet-stream"

func upkeepRoutes() []route {
	return slices.Concat([]route{
		page(views.UpkeepPath, admins, showUpkeep),
		form(views.UpkeepPath+"/modus", admins, switchMaintenance, showUpkeep),
		form(views.UpkeepPath+"/sicherung", admins, downloadBackup, showUpkeep),
		form(views.UpkeepPath+"/schluessel", admins, changeInstanceKey, showUpkeep),
		form(views.UpkeepPath+"/testmail", admins, sendTestMail, showUpkeep),
		form(views.UpkeepPath+"/export", admins, exportAll, showUpkeep),
		form(views.ProfilePath+"/export", members, exportOwn, showProfile),
	}, dailyBackupRoutes(), storedBackupRoutes(), restoreRoutes())
}

func showUpkeep(v *visit) error {
	if v.DB.Damage() != nil {
		return showDamage(v)
	}
	daily, err := v.Backups.Status()
	if err != nil {
		return err
	}
	lost, err := v.Backups.LostSecrets()
	if err != nil {
		return err
	}
	drill, err := maintenance.IsDrill(v.DB)
	if err != nil {
		return err
	}
	state := views.UpkeepState{
		Daily: daily, Folder: v.Backups.Folder(), SharesDisk: v.Backups.SharesDisk(), Files: v.Backups.Files(),
		LostSecrets: lost, MailEnabled: v.Outbox.Enabled(), Drill: drill,
		HeldDisk: v.Backups.HeldDisk(),
	}
	_, state.SheetWaits = v.Backups.WaitingSheet(v.session)
	if err := v.Backups.CheckFolder(); err != nil {
		state.FolderProblem = fault.Of(err).Message
	}
	return v.render(views.Upkeep(v.page(), state))
}

func switchMaintenance(v *visit) error {
	if err := v.Maintenance.Set(v.user.Name, v.ticked("aktiv")); err != nil {
		return err
	}
	if v.ticked("aktiv") {
		return v.redirect(views.UpkeepPath) // every page says so
	}
	return v.done(views.UpkeepPath, "upkeep.mode.ended")
}

func downloadBackup(v *visit) error {
	to, err := v.newPassphrase()
	if err != nil {
		return err
	}
	if err := v.confirmPassword(); err != nil {
		return err
	}
	return v.stream(backup.FileName(v.DB.Now()), backupType, func(w io.Writer) error {
		return v.Backups.Create(v.r.Context(), v.user.Name, w, to)
	})
}

func (v *visit) newPassphrase() (age.Recipient, error) {
	return backup.NewPassphrase(v.value("passphrase"), v.value("wiederholung"))
}

func changeInstanceKey(v *visit) error {
	v.takeTime()
	if err := v.Backups.ChangeKey(v.user.Name); err != nil {
		return err
	}
	return v.done(views.UpkeepPath, "upkeep.key.changed")
}

func sendTestMail(v *visit) error {
	if err := maintenance.RefuseInDrill(v.DB); err != nil {
		return err
	}
	if err := v.Outbox.Test(v.r.Context(), v.user.Recipient()); err != nil {
		return err
	}
	return v.done(views.UpkeepPath, "upkeep.mail.sent", v.user.Email)
}

func exportAll(v *visit) error {
	if err := v.confirmPassword(); err != nil {
		return err
	}
	return v.streamExport(func(w io.Writer) error { return v.Backups.ExportAll(v.r.Context(), v.user.Name, w) })
}

func exportOwn(v *visit) error {
	return v.streamExport(func(w io.Writer) error { return v.Backups.ExportOwn(v.r.Context(), v.owner(), w) })
}

func (v *visit) streamExport(write func(io.Writer) error) error {
	return v.stream(export.FileName(v.DB.Now().In(v.Accounts.Zone(v.user))), "application/zip", write)
}
