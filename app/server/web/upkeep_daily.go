package web

import (
	"zaehlwerk/backup"
	"zaehlwerk/views"
)

func dailyBackupRoutes() []route {
	return []route{
		page(views.SheetPath, admins, showSheet),
		page(views.SheetProofPath, admins, showSheetProof),
		form(views.SheetProofPath, admins, confirmSheet, showSheetProof),
		form(views.DailyBackupPath, admins, setUpDailyBackup, showUpkeep),
		form(views.DailyBackupPath+"/anzahl", admins, setBackupsToKeep, showUpkeep),
		form(views.DailyBackupPath+"/jetzt", admins, runDailyBackup, showUpkeep),
		form(views.DailyBackupPath+"/ordner", admins, acceptBackupFolder, showUpkeep),
		form(views.DailyBackupPath+"/aus", admins, stopDailyBackup, showUpkeep),
	}
}

func setUpDailyBackup(v *visit) error {
	own := v.value("empfaenger")
	if backup.LooksSecret(own) {
		v.r.PostForm.Del("empfaenger") // a secret key is refused, and must not be sent back
	}
	if err := v.confirmPassword(); err != nil {
		return err
	}
	if err := v.Backups.NewSheet(v.session, own, v.value("anzahl")); err != nil {
		return err
	}
	return v.redirect(views.SheetPath)
}

func showSheet(v *visit) error {
	sheet, waits := v.Backups.WaitingSheet(v.session)
	if !waits {
		return backup.ErrNoSheet
	}
	if sheet.Secret == "" { // the admin's own key needs no printing
		return v.redirect(views.SheetProofPath)
	}
	return v.render(views.RecoverySheet(v.page(), views.Sheet{
		Sheet: sheet, Address: v.Site.Absolute(v.r, "/"), Folder: v.Backups.Folder(),
	}))
}

func showSheetProof(v *visit) error {
	sheet, waits := v.Backups.WaitingSheet(v.session)
	if !waits {
		return backup.ErrNoSheet
	}
	if sheet.Secret == "" {
		return v.render(views.OwnKeyProof(v.page(), sheet.Recipient))
	}
	return v.render(views.SheetProof(v.page()))
}

func confirmSheet(v *visit) error {
	typed := v.value("schluessel")
	if _, err := backup.Identity(typed); err == nil {
		v.r.PostForm.Del("schluessel") // only a mistyped key is sent back, to be mended
	}
	if err := v.Backups.ConfirmSheet(v.user.Name, v.session, typed); err != nil {
		return err
	}
	return v.done(views.UpkeepPath, "upkeep.sheet.in_force")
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
