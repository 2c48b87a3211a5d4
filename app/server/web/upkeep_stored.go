package web

import (
	"io"

	"filippo.io/age"

	"zaehlwerk/backup"
	"zaehlwerk/views"
)

func storedBackupRoutes() []route {
	const (
		download = views.StoredPath + "{file}" + views.DownloadStep
		restore  = views.StoredPath + "{file}" + views.RestoreStep
	)
	return []route{
		page(download, admins, withStored(showStoredDownload)),
		form(download, admins, withStored(downloadStored), withStored(showStoredDownload)),
		page(restore, admins, withStored(showStoredRestore)),
		form(restore, admins, withStored(stageStored), withStored(showStoredRestore)),
	}
}

func withStored(next func(*visit, backup.File) error) handler {
	return func(v *visit) error {
		file, err := v.Backups.File(v.param("file"))
		if err != nil {
			return err
		}
		return next(v, file)
	}
}

func showStoredDownload(v *visit, file backup.File) error {
	return v.render(views.StoredDownload(v.page(), file, v.Backups.OpensHere(file)))
}

func downloadStored(v *visit, file backup.File) (err error) {
	name := file.Name
	var to age.Recipient
	if v.Backups.OpensHere(file) {
		name = backup.FileName(file.Made)
		to, err = v.newPassphrase()
	}
	if err != nil {
		return err
	}
	if err := v.confirmPassword(); err != nil {
		return err
	}
	return v.stream(name, backupType, func(w io.Writer) error {
		return v.Backups.Download(v.r.Context(), v.user.Name, file, w, to)
	})
}

func showStoredRestore(v *visit, file backup.File) error {
	return v.render(views.StoredRestore(v.page(), file, v.Backups.OpensHere(file)))
}

func stageStored(v *visit, file backup.File) error {
	r, err := file.Open()
	if err != nil {
		return err
	}
	defer r.Close() //nolint:errcheck // it is only read
	v.takeTime()
	return v.stage(r)
}
