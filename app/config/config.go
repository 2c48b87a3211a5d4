package config

import (
	"cmp"
	"crypto/x509"
	"errors"
	"net/netip"
	"path/filepath"
	"time"

	"zaehlwerk/app/household/provider"
	"zaehlwerk/app/transport/dispatch"
	"zaehlwerk/app/transport/mail"
	"zaehlwerk/app/transport/outbound"
)

// Config is the checked settings.
type Config struct {
	// Flags are what it was made from.
	Flags Flags

	Data, KeyFile, BackupDir string

	Listen         string
	URL            *outbound.Address // nil if not set
	TrustedProxies []netip.Prefix
	Zone           *time.Location
	Home           outbound.Home
	Roots          *x509.CertPool // nil for just the system's
	unreadRoots    bool

	Wait, Spacing, PollInterval time.Duration
	Grace, ReviveInterval       time.Duration
	Ladder                      dispatch.Ladder

	EventsAllowHTTP bool
	EventsPrivate   []netip.Prefix
	EventLadder     dispatch.Ladder

	Mail     mail.Server
	Provider provider.Settings
}

// Database is the database file's path.
func (c Config) Database() string { return filepath.Join(c.Data, "zaehlwerk.db") }

// Parse checks all settings. Its error names each one that is wrong.
func (f Flags) Parse() (Config, error) {
	for _, s := range f.Settings() {
		*s.Field = s.Value
	}
	var errs []error
	c := Config{
		Flags: f,
		Data:  parse(&errs, parsePath, "ZAEHLWERK_DATA", f.Data),

		Listen:         parse(&errs, ParseListen, "ZAEHLWERK_LISTEN", f.Listen),
		URL:            parse(&errs, parseURL, "ZAEHLWERK_URL", f.URL),
		TrustedProxies: parse(&errs, outbound.ParseRanges, "ZAEHLWERK_TRUSTED_PROXIES", f.TrustedProxies),
		Zone:           parse(&errs, parseZone, "TZ", f.TZ),
		Home:           parse(&errs, outbound.ParseHome, "ZAEHLWERK_HOME_NETWORKS", f.HomeNetworks),

		Wait:           parse(&errs, parseDuration, "ZAEHLWERK_DEBOUNCE", f.Debounce),
		Spacing:        parse(&errs, parseDuration, "ZAEHLWERK_SPACING", f.Spacing),
		PollInterval:   parse(&errs, parseInterval, "ZAEHLWERK_POLL_INTERVAL", f.PollInterval),
		Grace:          parse(&errs, parseDuration, "ZAEHLWERK_GRACE", f.Grace),
		ReviveInterval: parse(&errs, parseInterval, "ZAEHLWERK_REVIVE_INTERVAL", f.ReviveInterval),
		Ladder:         parse(&errs, ladderOf(parseDuration), "ZAEHLWERK_RETRY_DELAYS", f.RetryDelays),

		EventsAllowHTTP: parse(&errs, parseSwitch, "WEBHOOK_ALLOW_HTTP", f.WebhookAllowHTTP),
		EventsPrivate: parse(&errs, outbound.ParseRanges, "WEBHOOK_ALLOWED_PRIVATE_NETWORKS",
			f.WebhookAllowedPrivateNetworks),
		EventLadder: parse(&errs, ladderOf(parseSeconds), "WEBHOOK_RETRY_DELAYS", f.WebhookRetryDelays),

		Mail: f.mailServer(&errs),
	}
	c.Provider = f.provider(&errs, c.Home)
	c.KeyFile = cmp.Or(parse(&errs, parsePath, "ZAEHLWERK_KEY_FILE", f.KeyFile), filepath.Join(c.Data, "key.txt"))
	c.BackupDir = cmp.Or(parse(&errs, parsePath, "ZAEHLWERK_BACKUP_DIR", f.BackupDir), filepath.Join(c.Data, "backups"))
	roots := parse(&errs, readRoots, "ZAEHLWERK_CA_FILE", f.CAFile)
	c.Roots, c.unreadRoots, c.Mail.Roots = roots.pool, roots.someUnread, roots.pool
	if c.URL != nil {
		c.Mail.PublicHost = c.URL.URL.Hostname()
	}
	return c, errors.Join(errs...)
}

type parser[T any] func(name, text string) (T, error)

// parse reads one setting and collects its error, so that a start names all that are wrong at once.
func parse[T any](errs *[]error, read parser[T], name, text string) T {
	value, err := read(name, text)
	*errs = append(*errs, err)
	return value
}
