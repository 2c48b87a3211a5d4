package app

import (
	"context"
	"sync"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/transport/mail"
	"zaehlwerk/views"
)

// tellAgainAfter paces the tries to reach an admin who could not be told of the damage.
const tellAgainAfter = 15 * time.Minute

var damageLetter = mail.Letter{
	Subject: i18n.M("damage.title"), Path: views.UpkeepPath,
	Paragraphs: []i18n.Message{i18n.M("damage.effect"), i18n.M("damage.advice")},
}

// openDamaged goes on with a database that has failed its check. Its file is
// neither migrated nor changed, and it cannot vouch for the key.
func (a *App) openDamaged() error {
	key, err := vault.ReadKey(a.Config.KeyFile)
	if err != nil {
		return explainUnwritable(a.Config, err)
	}
	a.Vault = vault.New(a.DB, key)
	return nil
}

// watchForDamage has a running server drop its work as soon as damage is found.
func (a *App) watchForDamage() {
	a.DB.OnDamage(func() {
		go a.Suspend(func() error { return nil }) //nolint:errcheck // the work starts anew as awaitRestore
	})
}

// awaitRestore is the only background work while the database is damaged.
// Nothing is read, sent or pruned, and the admins are told. The caller holds a.working.
func (a *App) awaitRestore(damage *db.Trouble) {
	log := a.options.Log
	log.Error("the database is damaged: nothing is saved or sent until an admin restores a backup on "+
		"the maintenance page", "found", damage.Detail)
	if path := a.Accounts.RescueLink(); path != "" {
		link, _ := a.Site.Public(path)
		log.Error("no admin may be able to sign in: open this one-time link to restore a backup", "link", link)
	}
	ctx, cancel := context.WithCancel(context.Background())
	var telling sync.WaitGroup
	if isDrill, _ := a.Maintenance.IsDrill(); !isDrill { // in doubt it is the real instance
		admins, err := account.Admins(a.DB)
		a.logFailure("list the admins", err)
		for _, admin := range admins {
			telling.Go(func() {
				a.tryUntilTold(ctx, func() error { return a.Outbox.SendNow(ctx, admin.Recipient(), damageLetter) })
			})
		}
	}
	a.stopWork = func() {
		a.stopWork = nil
		cancel()
		telling.Wait()
	}
}

func (a *App) tryUntilTold(ctx context.Context, send func() error) {
	for isFirst := true; ; isFirst = false {
		err := send()
		if err == nil {
			return
		}
		if isFirst {
			a.logFailure("tell an admin of the damage", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(tellAgainAfter):
		}
	}
}
