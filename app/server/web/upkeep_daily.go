package web

import (
	"zaehlwerk/app/base/input"
	"zaehlwerk/backup"
	"zaehlwerk/views"
)

func dailyBackupRoutes() []route {
	return []route{
		page(views.SheetPath, admins, showSheet),
		form(views.DailyBackupPath, admins, setUpDailyBackup, showUpkeep),
		form(views.DailyBackupPath+"/anzahl", admins, setBackupsToKeep, showUpkeep),
		form(views.DailyBackupPath+"/jetzt", admins, runDailyBackup, showUpkeep),
		form(views.DailyBackupPath+"/ordner", admins, acceptBackupFolder, showUpkeep),
		form(views.DailyBackupPath+"/aus", admins, stopDailyBackup, showUpkeep),
	}
}

func setUpDailyBackup(v *visit) error {
	own := input.Trim(v.value("empfaenger"))
	if _, err := backup.Identity(own); err == nil {
		v.r.PostForm.Del("empfaenger") // a secret key is refused, and must not be sent back
	}
	if err := v.confirmPassword(); err != nil {
		return err
	}
	if own != "" {
		if err := v.Backups.SetDaily(v.user.Name, own, v.value("anzahl")); err != nil {
			return err
		}
		return v.done(views.UpkeepPath, "form.saved")
	}
	secret, err := v.Backups.NewSheet(v.user.Name, v.value("anzahl"))
	if err != nil {
		return err
	}
	return v.doneWith(views.SheetPath, views.Flash{Secret: secret})
}

// showSheet shows the secret key once. The server keeps no copy of it.
func showSheet(v *visit) error {
	daily, err := v.Backups.Status()
	if err != nil {
		return err
	}
	p := v.page()
	sheet := views.Sheet{
		Secret: p.Flash.Secret, Recipient: daily.Recipient,
		Address: v.Site.Absolute(v.r, "/"), Folder: v.Backups.Folder(),
	}
	p.Flash = views.Flash{}
	if sheet.Secret == "" {
		return v.render(views.Message(p, p.T("upkeep.sheet"), p.T("upkeep.sheet.gone")))
	}
	return v.render(views.RecoverySheet(p, sheet))
}

func setBackupsToKeep(v *visit) error {
	if err := v.Backups.SetKeep(v.user.Name, v.value("anzahl")); err != nil {
		return err
	}
	return v.done(views.UpkeepPath, "form.saved")
}

func runDailyBackup(v *visit) error {
	v.takeTime()
	file, err := v.Backups.BackUpNow(v.r.Context(), v.user.Name)
	if err != nil {
		return err
	}
	return v.done(views.UpkeepPath, "upkeep.daily.made", file.Name, backup.Size(file.Size))
}

func acceptBackupFolder(v *visit) error {
	if err := v.Backups.AcceptFolder(v.r.Context(), v.user.Name); err != nil {
		return err
	}
	return runDailyBackup(v)
}

func stopDailyBackup(v *visit) error {
	if err := v.Backups.StopDaily(v.user.Name); err != nil {
		return err
	}
	return v.done(views.UpkeepPath, "form.saved")
}
