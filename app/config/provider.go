package config

import (
	"cmp"
	"slices"
	"strings"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/household/provider"
	"zaehlwerk/app/transport/outbound"
)

// discoveryPath ends the address that providers show beside their issuer, and that gets pasted for it.
const discoveryPath = "/.well-known/openid-configuration"

func (f Flags) provider(errs *[]error, home outbound.Home) provider.Settings {
	createUsers := parse(errs, parseSwitch, "ZAEHLWERK_OIDC_CREATE_USERS", f.OIDCCreateUsers)
	if f.OIDCIssuer == "" {
		return provider.Settings{}
	}
	// The issuer is compared letter by letter, so it stays as it was typed.
	issuer := strings.TrimSuffix(f.OIDCIssuer, discoveryPath)
	host := parse(errs, issuerHost(home), "ZAEHLWERK_OIDC_ISSUER", issuer)
	secret := parse(errs, secretOrFile(f.OIDCClientSecretFile), "ZAEHLWERK_OIDC_CLIENT_SECRET", f.OIDCClientSecret)
	need := func(name, value string) {
		if value == "" {
			*errs = append(*errs, fault.Field("ZAEHLWERK_OIDC_ISSUER", "config.provider_needs", name))
		}
	}
	need("ZAEHLWERK_URL", f.URL)
	need("ZAEHLWERK_OIDC_CLIENT_ID", f.OIDCClientID)
	need("ZAEHLWERK_OIDC_CLIENT_SECRET", f.OIDCClientSecret+f.OIDCClientSecretFile)
	return provider.Settings{
		Issuer: issuer, ClientID: f.OIDCClientID, ClientSecret: secret,
		Name: cmp.Or(f.OIDCName, host), Scopes: scopes(f.OIDCScopes), CreateUsers: createUsers,
	}
}

func issuerHost(home outbound.Home) parser[string] {
	return func(name, issuer string) (string, error) {
		address, err := outbound.ParseAddress(name, issuer)
		if !strings.Contains(issuer, "://") || strings.Contains(issuer, "?") || err == nil && !address.Origin.IsHTTP() {
			return "", fault.Field(name, "config.issuer")
		}
		if err != nil {
			return "", err
		}
		return address.Origin.Host, home.Admit(name, address.Origin)
	}
}

// scopes always has openid, without which a provider does not say who signed in.
func scopes(text string) []string {
	others := slices.DeleteFunc(input.List(text), func(scope string) bool { return input.Fold(scope) == "openid" })
	return append([]string{"openid"}, others...)
}
