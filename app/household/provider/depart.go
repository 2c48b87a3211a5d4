package provider

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"zaehlwerk/app/transport/outbound"
)

// maxAge is how old a sign-in may be and still count as new. Asking for it obliges the provider to say
// when the person signed in. It is not 0, at which Authelia asks without end and which Authentik ignores.
const maxAge = 30 * time.Second

// discover asks the provider where its endpoints are.
func (c *call) discover(ctx context.Context) (*oidc.Provider, oauth2.Config, error) {
	found, err := oidc.NewProvider(c.context(ctx), c.settings.Issuer)
	if mismatch, ok := errors.AsType[*oidc.IssuerMismatchError](err); ok && mismatch.Discovered != "" {
		return nil, oauth2.Config{}, c.otherIssuer(mismatch.Discovered)
	}
	if err != nil || !isWebAddress(found.Endpoint().AuthURL) {
		return nil, oauth2.Config{}, c.failed("provider.no_provider")
	}
	client := oauth2.Config{
		ClientID: c.settings.ClientID, ClientSecret: c.settings.ClientSecret, Scopes: c.settings.Scopes,
		Endpoint: found.Endpoint(), RedirectURL: c.ReturnAddress(),
	}
	client.Endpoint.AuthStyle = authStyle(found)
	return found, client, nil
}

func (c *call) otherIssuer(theirs string) error {
	if strings.TrimRight(theirs, "/") == strings.TrimRight(c.settings.Issuer, "/") {
		return c.fault("provider.issuer_slash", quotable(theirs))
	}
	return c.fault("provider.issuer_differs", quotable(theirs), c.settings.Issuer)
}

// quotable shortens what the provider said to a length that a sentence can hold.
func quotable(text string) string { return fmt.Sprintf("%.200s", text) }

func isWebAddress(text string) bool {
	address, err := outbound.ParseAddress("", text)
	return err == nil && address.Origin.IsHTTP()
}

// authStyle is Basic wherever that is offered. Left open, the library would send a refused code twice.
func authStyle(found *oidc.Provider) oauth2.AuthStyle {
	if offers(found, "client_secret_post") && !offers(found, "client_secret_basic") {
		return oauth2.AuthStyleInParams
	}
	return oauth2.AuthStyleInHeader
}

func offers(found *oidc.Provider, authMethod string) bool {
	var offered struct {
		AuthMethods []string `json:"token_endpoint_auth_methods_supported"`
	}
	_ = found.Claims(&offered) // an unreadable list offers nothing
	return slices.Contains(offered.AuthMethods, authMethod)
}

// authorizationAddress returns where the trip's browser signs in.
func (c *call) authorizationAddress(ctx context.Context, t trip) (string, error) {
	_, client, err := c.discover(ctx)
	if err != nil {
		return "", err
	}
	if c.refusesClient(ctx, client) {
		return "", c.fault("provider.unknown_client", c.ReturnAddress(), c.settings.ClientID)
	}
	options := requestOptions(t)
	if t.asksAnew() {
		age := strconv.Itoa(int(maxAge.Seconds()))
		options = append(options, oauth2.SetAuthURLParam("prompt", "login"), oauth2.SetAuthURLParam("max_age", age))
	}
	return client.AuthCodeURL(t.state, options...), nil
}

func requestOptions(t trip) []oauth2.AuthCodeOption {
	return []oauth2.AuthCodeOption{oidc.Nonce(t.nonce), oauth2.S256ChallengeOption(t.verifier)}
}

// refusesClient tries a trip's first step. A provider that does not know the
// client or its redirect address never sends the browser back, so afterwards no
// page could say what to enter. Anything but a plain refusal lets the browser go.
func (c *call) refusesClient(ctx context.Context, client oauth2.Config) bool {
	var trial trip
	trial.drawSecrets()
	address := client.AuthCodeURL(trial.state, requestOptions(trial)...)
	outcome := c.send(ctx, outbound.Request{Method: http.MethodGet, URL: address})

	location := outcome.Header.Get("Location")
	target, err := url.Parse(location)
	toOwnErrorPage := err == nil && target.Query().Has("error") && !strings.HasPrefix(location, c.ReturnAddress())
	return outcome.Status == http.StatusBadRequest || toOwnErrorPage
}
