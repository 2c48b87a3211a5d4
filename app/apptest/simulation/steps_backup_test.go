package simulation_test

import (
	"bytes"
	"context"
	"time"

	"filippo.io/age"

	"zaehlwerk/app/source"
	"zaehlwerk/backup"
)

// backupFile is a backup, and the model as it was when that was made.
type backupFile struct {
	data   []byte
	secret backup.Secret
	stored stored
	// skew is how far the wall clock was from the fake one.
	skew time.Duration
}

func (h *household) skew() time.Duration { return time.Until(h.world.Now()) }

func (h *household) backUp(dice) {
	h.witnessJump()
	h.say("the admin makes a backup")
	identity, err := age.GenerateX25519Identity()
	h.world.Check(err)
	secret, err := backup.Identity(identity.String())
	h.world.Check(err)
	var file bytes.Buffer
	h.world.Check(h.world.App.Backups.Create(context.Background(), "anna", &file, identity.Recipient()))

	copied := h.model
	copied.stored = h.clone()
	copied.cutOff()
	h.backup = &backupFile{file.Bytes(), secret, copied.stored, h.skew()}
}

func (h *household) restore(d dice) {
	if h.backup == nil {
		h.backUp(d)
		return
	}
	backups, resend := h.world.App.Backups, mostly(d.how)
	h.say("the admin restores the backup; send the numbers: %t", resend)
	token, err := backups.Stage(context.Background(), bytes.NewReader(h.backup.data), h.backup.secret)
	h.world.Check(err)
	defer backups.Unstage(token)
	unpacked, err := backups.Staged(token)
	h.world.Check(err)
	h.halt(func() {
		_, err = backups.Restore(context.Background(), "anna", unpacked, backup.Choices{Resend: resend})
		h.world.Check(err)
	})
	h.restoredAt = time.Now()
	h.confirmPushedNumbers()
	h.archive.restored()
	h.replace(h.backup.stored, time.Now(), h.skew()-h.backup.skew, resend)
}

// confirmPushedNumbers has every owner vouch for the pushed numbers that a restore has brought back.
func (h *household) confirmPushedNumbers() {
	for _, client := range h.clients {
		sources, err := h.world.App.Sources.Of(client.User.ID)
		h.world.Check(err)
		for _, s := range sources {
			if s.IsFromBackup() {
				confirmed := source.Draft{Confirmed: true}
				h.world.Check(h.world.App.Sources.Update(context.Background(), client.User.Acting(), s.ID, confirmed))
			}
		}
	}
}
