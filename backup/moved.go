package backup

import (
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/transport/outbound"
)

const addressSetting = "ZAEHLWERK_URL"

func (u *Unpacked) readCallers(q db.Querier) (err error) {
	u.poked, err = db.All(q, db.Column[string], `SELECT users.name || ': ' || s.name
		FROM sources s JOIN users ON users.id = user_id
		WHERE poke_token NOT NULL AND kind != 'ordner' ORDER BY folded_name, s.id`)
	if err != nil {
		return err
	}
	u.origins, err = db.All(q, db.Column[string],
		`SELECT origin FROM webhooks UNION SELECT origin FROM event_webhooks UNION SELECT place FROM sources`)
	return err
}

// LeftBehind lists what may still point at the machine or the address that the
// backup came from. Nothing does if both are the same. reachedAt is the origin
// under which the admin sees this instance, or empty if that is not known.
func (u *Unpacked) LeftBehind(reachedAt string) []List {
	oldHost := outbound.HostOf(u.oldAddress)
	settingKept := oldHost != "" && u.oldAddress == u.newAddress
	settingStale := u.Foreign && settingKept && reachedAt != "" && outbound.HostOf(reachedAt) != oldHost
	// Without the setting, another machine is taken to have another address.
	moved := u.oldAddress != u.newAddress || u.Foreign && !settingKept || settingStale

	var lists []List
	if settingStale {
		lists = append(lists, List{Title: i18n.M("backup.moved.setting"), Items: []string{u.oldAddress}})
	}
	if moved {
		lists = append(lists,
			List{Title: i18n.M("backup.moved.pokes"), Items: u.poked},
			List{Title: i18n.M("backup.moved.keys"), Items: u.keyNames()})
	}
	onOldMachine := List{Title: i18n.M("backup.moved.places")}
	for _, origin := range u.origins {
		host := outbound.HostOf(origin)
		if u.Foreign && outbound.IsLocalhost(host) || moved && host != "" && host == oldHost {
			onOldMachine.Items = append(onOldMachine.Items, origin)
		}
	}
	return withItems(append(lists, onOldMachine))
}
