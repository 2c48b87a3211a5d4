// Package config turns the settings, as they were typed, into checked values.
package config

import (
	"cmp"
	"reflect"
	"strings"

	"zaehlwerk/app/base/input"
)

// Flags are the settings as flags and variables give them. All are text, so
// that [Flags.Parse] can name the one that is wrong, and why.
type Flags struct {
	Data           string `env:"ZAEHLWERK_DATA" default:"./data" help:"Folder of the database and the instance key."`
	KeyFile        string `env:"ZAEHLWERK_KEY_FILE" help:"The instance key, if not key.txt in the data folder."`
	Listen         string `env:"ZAEHLWERK_LISTEN" default:"127.0.0.1:8420" help:"Address to listen on."`
	URL            string `env:"ZAEHLWERK_URL" help:"Public address; may have a sub-path."`
	TrustedProxies string `env:"ZAEHLWERK_TRUSTED_PROXIES" help:"Ranges whose X-Forwarded-For counts."`
	TZ             string `env:"TZ" help:"Default time zone."`
	HomeNetworks   string `env:"ZAEHLWERK_HOME_NETWORKS" help:"More home-network endings and ranges."`
	CAFile         string `env:"ZAEHLWERK_CA_FILE" help:"More trusted certificates (PEM)."`

	Debounce       string `env:"ZAEHLWERK_DEBOUNCE" default:"3s" help:"Wait after a change."`
	Spacing        string `env:"ZAEHLWERK_SPACING" default:"30s" help:"Least time between a webhook's attempts."`
	RetryDelays    string `env:"ZAEHLWERK_RETRY_DELAYS" default:"30s,1m,2m,5m,10m,30m,1h,2h,4h,6h,8h" help:"Delays after failed attempts."`
	PollInterval   string `env:"ZAEHLWERK_POLL_INTERVAL" default:"1m" help:"How often sources are read without a poke."`
	Grace          string `env:"ZAEHLWERK_GRACE" default:"10m" help:"How long a source may fail before its numbers are stale."`
	ReviveInterval string `env:"ZAEHLWERK_REVIVE_INTERVAL" default:"1h" help:"How often a given-up webhook tries to switch itself on."`

	WebhookAllowHTTP              string `env:"WEBHOOK_ALLOW_HTTP" default:"false" help:"Let event webhooks use http."`
	WebhookAllowedPrivateNetworks string `env:"WEBHOOK_ALLOWED_PRIVATE_NETWORKS" help:"Private ranges that event webhooks may reach."`
	WebhookRetryDelays            string `env:"WEBHOOK_RETRY_DELAYS" default:"60,300,1800,7200,21600,43200" help:"Seconds after an event's failed attempts."`

	SMTPHost         string `env:"ZAEHLWERK_SMTP_HOST" help:"Mail server; without it, no mail."`
	SMTPPort         string `env:"ZAEHLWERK_SMTP_PORT" help:"Its port, if not 587, 465 or 25 by the kind of TLS."`
	SMTPUser         string `env:"ZAEHLWERK_SMTP_USER" help:"Its user."`
	SMTPPassword     string `env:"ZAEHLWERK_SMTP_PASSWORD" secret:"" help:"Its password."`
	SMTPPasswordFile string `env:"ZAEHLWERK_SMTP_PASSWORD_FILE" help:"A file that holds the password."`
	SMTPTLS          string `env:"ZAEHLWERK_SMTP_TLS" default:"starttls" help:"starttls, tls or none."`
	MailFrom         string `env:"ZAEHLWERK_MAIL_FROM" help:"Sender of mails."`

	BackupDir string `env:"ZAEHLWERK_BACKUP_DIR" help:"Where daily backups go, if not backups in the data folder."`
}

// Binding ties a setting's flag and variable to its field.
type Binding struct {
	Flag, Variable, Default, Help string
	Field                         *string
}

// Bindings lists the settings for the command line to fill. A flag is named
// after its variable: ZAEHLWERK_KEY_FILE is --key-file.
func (f *Flags) Bindings() (bindings []Binding) {
	for field, value := range reflect.ValueOf(f).Elem().Fields() {
		variable := field.Tag.Get("env")
		bindings = append(bindings, Binding{
			Flag:     strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(variable, "ZAEHLWERK_"), "_", "-")),
			Variable: variable, Default: field.Tag.Get("default"), Help: field.Tag.Get("help"), Field: value.Addr().Interface().(*string),
		})
	}
	return bindings
}

// Setting is one setting by its variable's name.
type Setting struct {
	Name, Value, Default string
	Secret               bool
}

// Settings lists the settings with the values in force.
func (f Flags) Settings() []Setting { return f.tidy() }

// tidy drops what .env files and Windows leave around a value, and lets an empty one mean its default.
func (f *Flags) tidy() []Setting {
	var settings []Setting
	for field, value := range reflect.ValueOf(f).Elem().Fields() {
		s := Setting{Name: field.Tag.Get("env"), Default: field.Tag.Get("default")}
		s.Value = cmp.Or(input.Unquote(value.String()), s.Default)
		if _, s.Secret = field.Tag.Lookup("secret"); s.Secret {
			s.Value = input.Trim(value.String()) // its quotes may be its own
		}
		value.SetString(s.Value)
		settings = append(settings, s)
	}
	return settings
}
