package app

import (
	"context"
	"errors"
	"sync"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/maintenance"
	"zaehlwerk/app/household/notice"
	"zaehlwerk/app/transport/mail"
	"zaehlwerk/app/webhook"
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
	for _, send := range a.waysToTheAdmins() {
		telling.Go(func() { a.tryUntilTold(ctx, send) })
	}
	a.stopWork = func() {
		a.stopWork = nil
		cancel()
		telling.Wait()
	}
}

// waysToTheAdmins returns a function for each mail and phone message that tells of the damage.
func (a *App) waysToTheAdmins() (ways []func(context.Context) error) {
	if isDrill, _ := maintenance.IsDrill(a.DB); isDrill { // in doubt it is the real instance
		return nil
	}
	admins, _ := account.Admins(a.DB) // whoever the damage hides cannot be told
	for _, admin := range admins {
		phones, _ := a.Webhooks.TellNow(admin, notice.Brief{Kind: notice.DatabaseDamaged, Path: damageLetter.Path})
		byMail := func(ctx context.Context) error { return a.Outbox.SendNow(ctx, admin.Recipient(), damageLetter) }
		ways = append(append(ways, byMail), phones...)
	}
	return ways
}

func (a *App) tryUntilTold(ctx context.Context, send func(context.Context) error) {
	var logOnce sync.Once
	for {
		err := send(ctx)
		if err == nil {
			return
		}
		if !errors.Is(err, webhook.ErrQuietHours) {
			logOnce.Do(func() { a.logFailure("tell an admin of the damage", err) })
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(tellAgainAfter):
		}
	}
}
