package web

import (
	"io"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/backup"
	"zaehlwerk/views"
)

// A restore takes two steps: a backup is checked and shown, and then confirmed.
// An admin goes through them on the maintenance page, and the holder of the
// one-time link on the first-run page.
func restoreRoutes() []route {
	const (
		firstRun = account.SetupPage + "{token}" + views.RestoreStep
		upkeep   = views.UpkeepPath + views.RestoreStep
		staged   = "/{upload}"
	)
	return []route{
		upload(upkeep, admins, stageUpload, showUpkeep),
		form(views.UpkeepPath+"/abgelegt", admins, stageStored, showUpkeep),
		page(upkeep+staged, admins, showStaged),
		form(upkeep+staged, admins, restoreAsAdmin, showStaged),
		form(upkeep+staged+"/abbrechen", admins, discardStaged, showUpkeep),

		upload(firstRun, anyone, withSetupLink(stageUpload), showSetup),
		page(firstRun+staged, anyone, withSetupLink(showStaged)),
		form(firstRun+staged, anyone, withSetupLink(restoreOnFirstRun), withSetupLink(showStaged)),
		form(firstRun+staged+"/abbrechen", anyone, withSetupLink(discardStaged), showSetup),
	}
}

func withSetupLink(next handler) handler {
	return func(v *visit) error {
		if err := v.Accounts.CheckSetup(v.param("token")); err != nil {
			return err
		}
		return next(v)
	}
}

// restoreHome is the page on which the restore began.
func (v *visit) restoreHome() string {
	if token := v.param("token"); token != "" {
		return account.SetupPage + token
	}
	return views.UpkeepPath
}

func stageUpload(v *visit) error {
	return v.receive("datei", backup.MaxUpload, "2 GB", v.stage)
}

func stageStored(v *visit) error {
	file, err := v.Backups.Open(v.value("sicherung"))
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // it is only read
	v.takeTime()
	return v.stage(file)
}

func (v *visit) stage(file io.Reader) error {
	secret, err := backup.ParseSecret(v.value("passphrase"))
	if err != nil {
		return atSecret(err) // a key with a typing error stays in its field, to be mended
	}
	v.r.PostForm.Del("passphrase")
	upload, err := v.Backups.Stage(v.r.Context(), file, secret)
	if err != nil {
		return atSecret(err)
	}
	return v.redirect(v.restoreHome() + views.RestoreStep + "/" + upload)
}

// atSecret shows a secret's refusal beside its field.
func atSecret(err error) error {
	if fault.Is(err, fault.Unauthenticated) {
		return fault.At("passphrase", fault.Of(err).Message)
	}
	return err
}

func showStaged(v *visit) error {
	unpacked, err := v.Backups.Staged(v.param("upload"))
	if err != nil {
		return err
	}
	return v.render(views.RestorePreview(v.page(), unpacked.Preview, v.restoreHome()+views.RestoreStep+"/"+v.param("upload")))
}

func discardStaged(v *visit) error {
	v.Backups.Unstage(v.param("upload"))
	return v.redirect(v.restoreHome())
}

func restoreAsAdmin(v *visit) error {
	if err := v.confirmPassword(); err != nil {
		return err
	}
	return v.restore(v.user.Name)
}

func restoreOnFirstRun(v *visit) error { return v.restore(audit.System) }

func (v *visit) restore(actor string) error {
	unpacked, err := v.Backups.Staged(v.param("upload"))
	if err != nil {
		return err
	}
	v.takeTime()
	safetyCopy, err := v.Backups.Restore(v.r.Context(), actor, unpacked, v.ticked("senden"))
	if err != nil {
		return err
	}
	v.Backups.Unstage(v.param("upload"))
	v.user, v.session = account.User{}, "" // it has ended with all others
	return v.render(views.Restored(v.page(), safetyCopy != ""))
}
