package config_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"zaehlwerk/app/config"
	"zaehlwerk/app/household/provider"
)

func providerFlags() config.Flags {
	return config.Flags{
		URL: "https://zw.example.org", OIDCIssuer: "https://auth.example.org",
		OIDCClientID: "zw", OIDCClientSecret: "s#1",
	}
}

func TestTheProvidersSettingsAsPeopleWriteThem(t *testing.T) {
	flags := providerFlags()
	flags.OIDCIssuer = " \"https://auth.example.org/application/o/zw/\"\r"
	flags.OIDCClientSecret, flags.OIDCClientSecretFile = "", fileWith(t, "s#1\r\n")
	flags.OIDCScopes, flags.OIDCCreateUsers = "email, groups", "ja"
	cfg, err := flags.Parse()
	want := provider.Settings{
		Issuer: "https://auth.example.org/application/o/zw/", ClientID: "zw", ClientSecret: "s#1",
		Name: "auth.example.org", Scopes: []string{"openid", "email", "groups"}, CreateUsers: true,
	}
	if diff := cmp.Diff(want, cfg.Provider); diff != "" || err != nil {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestTheIssuerStaysAsItIsSpelt(t *testing.T) {
	for typed, want := range map[string]string{
		"http://auth.lan:9000":      "http://auth.lan:9000",
		"https://Auth.example.org/": "https://Auth.example.org/",
		"https://a.example.org/realms/home/.well-known/openid-configuration": "https://a.example.org/realms/home",
	} {
		flags := providerFlags()
		flags.OIDCIssuer = typed
		cfg, err := flags.Parse()
		if cfg.Provider.Issuer != want || err != nil {
			t.Errorf("%s: got %q and %v, want %q", typed, cfg.Provider.Issuer, err, want)
		}
	}
}

func TestAProviderThatCannotWorkStopsTheStart(t *testing.T) {
	for cause, change := range map[string]func(*config.Flags){
		"needs ZAEHLWERK_URL":                func(f *config.Flags) { f.URL = "" },
		"needs ZAEHLWERK_OIDC_CLIENT_ID":     func(f *config.Flags) { f.OIDCClientID = " " },
		"needs ZAEHLWERK_OIDC_CLIENT_SECRET": func(f *config.Flags) { f.OIDCClientSecret = "" },
		"Use only one":                       func(f *config.Flags) { f.OIDCClientSecretFile = fileWith(t, "s") },
		"only in the home network":           func(f *config.Flags) { f.OIDCIssuer = "http://auth.example.org" },
		"such as https://":                   func(f *config.Flags) { f.OIDCIssuer = "auth.example.org" },
		"without a “?”":                      func(f *config.Flags) { f.OIDCIssuer += "/?realm=home" },
		"true, false":                        func(f *config.Flags) { f.OIDCCreateUsers = "maybe" },
	} {
		flags := providerFlags()
		change(&flags)
		_, err := flags.Parse()
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestAnEmptySecretFileIsNamedAndStopsNothing(t *testing.T) {
	flags := providerFlags()
	flags.OIDCClientSecret, flags.OIDCClientSecretFile = "", fileWith(t, "\r\n")
	flags.SMTPUser, flags.SMTPPasswordFile = "anna", fileWith(t, "")
	parsed, err := flags.Parse()
	if err != nil {
		t.Fatal(err)
	}
	warnings := fmt.Sprint(parsed.Warnings(nil))
	for _, want := range []string{
		"ZAEHLWERK_OIDC_CLIENT_SECRET_FILE: " + flags.OIDCClientSecretFile + " is empty",
		"ZAEHLWERK_SMTP_PASSWORD_FILE: " + flags.SMTPPasswordFile + " is empty",
	} {
		if !strings.Contains(warnings, want) {
			t.Errorf("got %s, want %q", warnings, want)
		}
	}
}
