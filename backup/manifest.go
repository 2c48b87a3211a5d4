package backup

import (
	"encoding/json"
	"maps"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/config"
)

// The members of the tar, in the order in which they are written.
const (
	manifestMember = "manifest.json"
	keyMember      = "key.txt"
	databaseMember = "zaehlwerk.db"
)

const (
	program = "zaehlwerk"
	// format rises when the members or their meaning change. Every older one stays readable.
	format = 1
)

// Manifest says what a backup holds.
type Manifest struct {
	Program string    `json:"program"`
	Format  int       `json:"format"`
	Version string    `json:"version"`
	Created time.Time `json:"created"`
	// Instance is the id of the data folder. The first release wrote none.
	Instance string `json:"instance,omitzero"`
	// Schema is the database's version, and SHA256 its checksum.
	Schema int    `json:"schema"`
	SHA256 string `json:"sha256"`
	// Settings are those that were in force, without the secret ones.
	Settings map[string]string `json:"settings"`
}

func parseManifest(text []byte) (m Manifest, err error) {
	err = json.Unmarshal(text, &m) // a newer format may fit only in part
	switch {
	case m.Program == program && (m.Format > format || m.Schema > db.LatestVersion()):
		return m, fault.New(fault.Invalid, "backup.newer", input.Excerpt(m.Version))
	case err != nil || m.Program != program || m.Format < 1 || m.Schema < 1:
		return m, errNotABackup
	}
	return m, nil
}

// settingsState keeps the server's settings for a command, whose shell seldom has them.
const settingsState = "server_settings"

// NoteSettings stores this server's public settings, if they have changed.
func (s *Service) NoteSettings() error {
	return s.DB.Write(func(tx *db.Tx) error {
		own := publicSettings(s.Config.Flags)
		noted, err := db.State[map[string]string](tx, settingsState)
		if err != nil || maps.Equal(noted, own) {
			return err
		}
		return db.SetState(tx, settingsState, own)
	})
}

// serverSettings are those of the last server that ran, or else this process's.
func (s *Service) serverSettings() (map[string]string, error) {
	noted, err := db.State[map[string]string](s.DB, settingsState)
	if noted == nil {
		noted = publicSettings(s.Config.Flags)
	}
	return noted, err
}

func publicSettings(flags config.Flags) map[string]string {
	settings := map[string]string{}
	for _, setting := range flags.Settings() {
		if !setting.Secret {
			settings[setting.Name] = setting.Value
		}
	}
	return settings
}
