// Package config turns the settings, as they were typed, into checked values.
package config

import (
	"cmp"
	"strings"

	"zaehlwerk/app/base/input"
)

// Flags are the settings as flags and variables give them. All are text, so
// that [Flags.Parse] can name the one that is wrong, and why.
type Flags struct {
	Data, KeyFile, BackupDir                              string
	Listen, URL, TrustedProxies, TZ, HomeNetworks, CAFile string

	Debounce, Spacing, RetryDelays, PollInterval, Grace, ReviveInterval string

	WebhookAllowHTTP, WebhookAllowedPrivateNetworks, WebhookRetryDelays string

	SMTPHost, SMTPPort, SMTPUser, SMTPPassword, SMTPPasswordFile, SMTPTLS, MailFrom string

	OIDCIssuer, OIDCClientID, OIDCClientSecret, OIDCClientSecretFile, OIDCName, OIDCScopes, OIDCCreateUsers string
}

// Setting ties a variable to its field of [Flags].
type Setting struct {
	Name  string
	Field *string
	// Value is what is in force: the field's text, cleaned, or else the default.
	Value         string
	Default, Help string
	Secret        bool

	path bool
	// needs is the setting without which this one has no effect.
	needs string
}

// Flag is the setting's name on the command line: key-file for ZAEHLWERK_KEY_FILE.
func (s Setting) Flag() string {
	return strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(s.Name, "ZAEHLWERK_"), "_", "-"))
}

// Settings lists all settings, in the order of the manual.
func (f *Flags) Settings() []Setting {
	settings := []Setting{
		{Name: "ZAEHLWERK_DATA", Field: &f.Data, Default: "./data", path: true,
			Help: "Folder of the database and the instance key."},
		{Name: "ZAEHLWERK_KEY_FILE", Field: &f.KeyFile, path: true,
			Help: "The instance key, if not key.txt in the data folder."},
		{Name: "ZAEHLWERK_LISTEN", Field: &f.Listen, Default: "127.0.0.1:8420",
			Help: "Address to listen on."},
		{Name: "ZAEHLWERK_URL", Field: &f.URL,
			Help: "Public address; may have a sub-path."},
		{Name: "ZAEHLWERK_TRUSTED_PROXIES", Field: &f.TrustedProxies,
			Help: "Ranges whose X-Forwarded-For counts."},
		{Name: "TZ", Field: &f.TZ,
			Help: "Default time zone."},
		{Name: "ZAEHLWERK_HOME_NETWORKS", Field: &f.HomeNetworks,
			Help: "More home-network endings and ranges."},
		{Name: "ZAEHLWERK_CA_FILE", Field: &f.CAFile, path: true,
			Help: "More trusted certificates (PEM)."},

		{Name: "ZAEHLWERK_DEBOUNCE", Field: &f.Debounce, Default: "3s",
			Help: "Wait after a change."},
		{Name: "ZAEHLWERK_SPACING", Field: &f.Spacing, Default: "30s",
			Help: "Least time between a webhook's attempts."},
		{Name: "ZAEHLWERK_RETRY_DELAYS", Field: &f.RetryDelays, Default: "30s,1m,2m,5m,10m,30m,1h,2h,4h,6h,8h",
			Help: "Delays after failed attempts."},
		{Name: "ZAEHLWERK_POLL_INTERVAL", Field: &f.PollInterval, Default: "1m",
			Help: "How often sources are read without a poke."},
		{Name: "ZAEHLWERK_GRACE", Field: &f.Grace, Default: "10m",
			Help: "How long a source may fail before its numbers are stale."},
		{Name: "ZAEHLWERK_REVIVE_INTERVAL", Field: &f.ReviveInterval, Default: "1h",
			Help: "How often a given-up webhook tries to switch itself on."},

		{Name: "WEBHOOK_ALLOW_HTTP", Field: &f.WebhookAllowHTTP, Default: "false",
			Help: "Let event webhooks use http."},
		{Name: "WEBHOOK_ALLOWED_PRIVATE_NETWORKS", Field: &f.WebhookAllowedPrivateNetworks,
			Help: "Private ranges that event webhooks may reach."},
		{Name: "WEBHOOK_RETRY_DELAYS", Field: &f.WebhookRetryDelays, Default: "60,300,1800,7200,21600,43200",
			Help: "Seconds after an event's failed attempts."},

		{Name: "ZAEHLWERK_SMTP_HOST", Field: &f.SMTPHost,
			Help: "Mail server; without it, no mail."},
		{Name: "ZAEHLWERK_SMTP_PORT", Field: &f.SMTPPort, needs: "ZAEHLWERK_SMTP_HOST",
			Help: "Its port, if not 587, 465 or 25 by the kind of TLS."},
		{Name: "ZAEHLWERK_SMTP_USER", Field: &f.SMTPUser, needs: "ZAEHLWERK_SMTP_HOST",
			Help: "Its user."},
		{Name: "ZAEHLWERK_SMTP_PASSWORD", Field: &f.SMTPPassword, Secret: true, needs: "ZAEHLWERK_SMTP_USER",
			Help: "Its password."},
		{Name: "ZAEHLWERK_SMTP_PASSWORD_FILE", Field: &f.SMTPPasswordFile, path: true, needs: "ZAEHLWERK_SMTP_USER",
			Help: "A file that holds the password."},
		{Name: "ZAEHLWERK_SMTP_TLS", Field: &f.SMTPTLS, Default: "starttls", needs: "ZAEHLWERK_SMTP_HOST",
			Help: "starttls, tls or none."},
		{Name: "ZAEHLWERK_MAIL_FROM", Field: &f.MailFrom, needs: "ZAEHLWERK_SMTP_HOST",
			Help: "Sender of mails."},

		{Name: "ZAEHLWERK_OIDC_ISSUER", Field: &f.OIDCIssuer,
			Help: "OpenID Connect provider to sign in through."},
		{Name: "ZAEHLWERK_OIDC_CLIENT_ID", Field: &f.OIDCClientID, needs: "ZAEHLWERK_OIDC_ISSUER",
			Help: "The client's id there."},
		{Name: "ZAEHLWERK_OIDC_CLIENT_SECRET", Field: &f.OIDCClientSecret, Secret: true, needs: "ZAEHLWERK_OIDC_ISSUER",
			Help: "Its secret."},
		{Name: "ZAEHLWERK_OIDC_CLIENT_SECRET_FILE", Field: &f.OIDCClientSecretFile, path: true,
			needs: "ZAEHLWERK_OIDC_ISSUER", Help: "A file that holds the secret."},
		{Name: "ZAEHLWERK_OIDC_NAME", Field: &f.OIDCName, needs: "ZAEHLWERK_OIDC_ISSUER",
			Help: "The provider's name on the button, if not its host."},
		{Name: "ZAEHLWERK_OIDC_SCOPES", Field: &f.OIDCScopes, Default: "openid profile email",
			needs: "ZAEHLWERK_OIDC_ISSUER", Help: "The scopes to ask for."},
		{Name: "ZAEHLWERK_OIDC_CREATE_USERS", Field: &f.OIDCCreateUsers, Default: "false",
			needs: "ZAEHLWERK_OIDC_ISSUER", Help: "Give an account to whoever signs in there and has none."},

		{Name: "ZAEHLWERK_BACKUP_DIR", Field: &f.BackupDir, path: true,
			Help: "Where daily backups go, if not backups in the data folder."},
	}
	for i, s := range settings {
		settings[i].Value = cmp.Or(s.clean(), s.Default)
	}
	return settings
}

// clean drops what env files and Windows leave around a value.
func (s Setting) clean() string {
	switch {
	case s.Secret:
		return input.Trim(*s.Field) // any sign may be its own
	case s.path:
		return cleanPath(*s.Field)
	}
	return withoutLeftovers(*s.Field)
}
