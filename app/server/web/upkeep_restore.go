package web

import (
	"context"
	"errors"
	"io"
	"time"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/source"
	"zaehlwerk/backup"
	"zaehlwerk/views"
)

// readPatience is how long the closing page waits to hear how the sources are doing.
const readPatience = 30 * time.Second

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
		form(upkeep+views.ChosenStep, admins, stageChosen, showUpkeep),
		page(upkeep+staged, admins, showStaged),
		form(upkeep+staged, admins, restoreAsAdmin, showStaged),
		form(upkeep+staged+"/abbrechen", admins, discardStaged, showUpkeep),

		upload(firstRun, anyone, withSetupLink(stageUpload), showSetup),
		form(firstRun+views.ChosenStep, anyone, withSetupLink(stageChosen), showSetup),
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

func (v *visit) stagedPath(upload string) string {
	return v.restoreHome() + views.RestoreStep + "/" + upload
}

// showDamage stands in for the page on which a restore begins. It reads nothing from the database.
func showDamage(v *visit) error {
	p := v.page()
	p.DiskTrouble = "" // this page says more
	return v.render(views.Damage(p, v.restoreHome(), v.Backups.Files()))
}

func stageChosen(v *visit) error {
	file, err := v.Backups.File(v.value("sicherung"))
	if err != nil {
		return err
	}
	return stageStored(v, file)
}

func stageUpload(v *visit) error {
	return v.receive("datei", backup.MaxUpload, "2 GB", v.stage)
}

// stage checks a backup with the secret that was typed, or else with the instance key.
func (v *visit) stage(file io.Reader) error {
	secret, err := v.typedSecret()
	if err != nil {
		return err
	}
	upload, err := v.Backups.Stage(v.r.Context(), file, secret)
	if !errors.Is(err, backup.ErrMistypedKey) { // that one stays in its field, to be mended
		v.r.PostForm.Del("passphrase")
	}
	if err != nil {
		return atSecret(err)
	}
	return v.redirect(v.stagedPath(upload))
}

func (v *visit) typedSecret() (backup.Secret, error) {
	if input.Trim(v.value("passphrase")) == "" {
		return v.Backups.InstanceSecret(), nil
	}
	return backup.ParseSecret(v.value("passphrase"))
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
	return v.render(views.RestorePreview(v.page(), unpacked.Preview, v.stagedPath(v.param("upload"))))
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
	purpose := v.value(views.PurposeField)
	if unpacked.Foreign && purpose != views.AsDrill && purpose != views.AsReplacement {
		return fault.Field(views.PurposeField, "upkeep.restore.choose")
	}
	v.takeTime()
	how := backup.Choices{Resend: v.ticked("senden"), Drill: purpose == views.AsDrill}
	wasDamaged := v.DB.Damage() != nil
	safetyCopy, err := v.Backups.Restore(v.r.Context(), actor, unpacked, how)
	if err != nil {
		return err
	}
	v.Backups.Unstage(v.param("upload"))
	v.user, v.session = account.User{}, "" // it has ended with all others

	outcome := views.RestoreOutcome{SafetyCopy: safetyCopy != "", Drill: how.Drill}
	if wasDamaged {
		outcome.SafetyCopy, outcome.DamagedFiles = false, safetyCopy
	}
	since, _ := v.Maintenance.Since() // the page must say that it has worked, whatever happens here
	v.inMaintenance = !since.IsZero()
	if !how.Drill {
		outcome.LeftBehind = unpacked.LeftBehind(v.r.Header.Get("Origin"))
	}
	if !how.Drill && !v.inMaintenance {
		outcome.Unreadable = v.unreadableSources()
	}
	return v.render(views.Restored(v.page(), outcome))
}

// unreadableSources returns those whose first read here has failed. The restore
// has succeeded whatever happens here, and the page must say so.
func (v *visit) unreadableSources() []source.Source {
	ctx, cancel := context.WithTimeout(v.r.Context(), readPatience)
	defer cancel()
	v.Sources.AwaitFirstReads(ctx)
	sources, err := v.Sources.Unreadable()
	if err != nil {
		v.Log.Error("could not list the sources after a restore", "error", err)
	}
	return sources
}
