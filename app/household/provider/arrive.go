package provider

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"zaehlwerk/app/base/input"
	"zaehlwerk/app/household/account"
)

const (
	// maxLead is how far the provider's clock may be ahead.
	maxLead = 5 * time.Minute
	// rounding allows for a token's times being whole seconds.
	rounding = 2 * time.Second
)

// person is who has signed in at the provider.
type person struct {
	account.Identity
	email string
	// issued and signedIn are by the provider's clock. signedIn is the epoch if it did not say.
	issued, signedIn time.Time
}

// signedInFor reports whether the provider says that the person signed in for this trip.
func (p person) signedInFor(t trip) bool {
	return p.issued.Sub(p.signedIn) <= time.Since(t.begun)+maxAge+rounding
}

// called is what a page calls the person.
func (p person) called() string { return cmp.Or(p.Name, input.Excerpt(p.Subject)) }

// idToken is a verified ID token.
type idToken struct {
	*oidc.IDToken
	furtherClaims
}

// furtherClaims are those that the library does not hand out. The times are Unix seconds.
type furtherClaims struct {
	NotBefore       float64 `json:"nbf"`
	AuthorizedParty string  `json:"azp"`
	SignedIn        float64 `json:"auth_time"`
}

// profile is what providers say of a person. None of it finds an account.
type profile struct {
	PreferredName string `json:"preferred_username"`
	UserName      string `json:"username"` // Synology's
	FullName      string `json:"name"`
	Email         string `json:"email"`
}

func (p profile) name() string {
	mailbox, _, _ := strings.Cut(p.Email, "@")
	return input.Excerpt(input.Trim(cmp.Or(p.PreferredName, p.UserName, p.FullName, mailbox)))
}

// whoSignedIn redeems the code that the browser has brought, and checks all that it gets for it.
func (c *call) whoSignedIn(ctx context.Context, t trip, reply url.Values) (person, error) {
	if err := c.checkReply(reply); err != nil {
		return person{}, err
	}
	found, client, err := c.discover(ctx)
	if err != nil {
		return person{}, err
	}
	ctx = c.context(ctx)
	tokens, err := exchange(ctx, found, client, reply.Get("code"), t.verifier)
	if err != nil {
		return person{}, c.refusedExchange(err)
	}
	token, err := c.verify(ctx, found, tokens)
	if err != nil {
		return person{}, err
	}
	forAnotherClient := token.AuthorizedParty != "" && token.AuthorizedParty != c.settings.ClientID
	if token.Subject == "" || token.Nonce != t.nonce || forAnotherClient {
		return person{}, c.fault("provider.foreign_token")
	}
	said, err := c.profileOf(ctx, found, tokens, token)
	if err != nil {
		return person{}, err
	}
	return person{
		Identity: account.Identity{Issuer: c.settings.Issuer, Subject: token.Subject, Name: said.name()},
		email:    said.Email, issued: token.IssuedAt, signedIn: time.Unix(int64(token.SignedIn), 0),
	}, nil
}

func (c *call) checkReply(reply url.Values) error {
	problem := reply.Get("error")
	switch {
	case problem == "access_denied":
		return c.fault("provider.denied")
	case problem == "invalid_scope":
		return c.fault("provider.scopes", strings.Join(c.settings.Scopes, " "))
	case problem != "":
		return c.fault("provider.error", input.Excerpt(problem))
	case reply.Get("code") == "", reply.Has("iss") && reply.Get("iss") != c.settings.Issuer:
		return c.fault("provider.foreign_token")
	}
	return nil
}

// exchange redeems a code. Basic authentication sends signs such as "+/=" escaped, and some providers
// do not undo that, so they get a second try in the form. That cannot be the first: Authelia
// offers both ways, but takes only the one that its client is set to.
func exchange(
	ctx context.Context, found *oidc.Provider, client oauth2.Config, code, verifier string,
) (*oauth2.Token, error) {
	tokens, err := client.Exchange(ctx, code, oauth2.VerifierOption(verifier))
	login := client.ClientID + client.ClientSecret
	wasEscaped := client.Endpoint.AuthStyle == oauth2.AuthStyleInHeader && url.QueryEscape(login) != login
	if refusesSecret(err) && wasEscaped && offers(found, "client_secret_post") {
		client.Endpoint.AuthStyle = oauth2.AuthStyleInParams
		return client.Exchange(ctx, code, oauth2.VerifierOption(verifier))
	}
	return tokens, err
}

func refusesSecret(err error) bool {
	refusal, ok := errors.AsType[*oauth2.RetrieveError](err)
	return ok && (refusal.ErrorCode == "invalid_client" || refusal.ErrorCode == "unauthorized_client" ||
		refusal.Response.StatusCode == http.StatusUnauthorized)
}

func (c *call) refusedExchange(err error) error {
	refusal, ok := errors.AsType[*oauth2.RetrieveError](err)
	if !ok {
		return c.failed("provider.bad_token")
	}
	switch code := refusal.ErrorCode; {
	case refusesSecret(err) && input.Quoted(c.settings.ClientSecret):
		return c.fault("provider.quoted_secret")
	case refusesSecret(err):
		return c.fault("provider.wrong_secret")
	case code == "invalid_grant":
		return c.fault("provider.used_code")
	case code != "":
		return c.fault("provider.error", input.Excerpt(code))
	}
	return c.failed("provider.bad_token")
}

// verify checks the ID token's signature, issuer, audience and times.
func (c *call) verify(ctx context.Context, found *oidc.Provider, tokens *oauth2.Token) (idToken, error) {
	raw, _ := tokens.Extra("id_token").(string) // a missing one fails as an empty one
	// The library would not say by how much the clocks differ, so checkTimes does its part.
	verifier := found.Verifier(&oidc.Config{ClientID: c.settings.ClientID, SkipExpiryCheck: true})
	verified, err := verifier.Verify(ctx, raw)
	if err != nil {
		return idToken{}, c.failed("provider.bad_token")
	}
	token := idToken{IDToken: verified}
	err = verified.Claims(&token.furtherClaims)
	if err != nil || token.IssuedAt.IsZero() || token.Expiry.IsZero() {
		return idToken{}, c.fault("provider.bad_token")
	}
	return token, c.checkTimes(token)
}

func (c *call) checkTimes(token idToken) error {
	now := c.deps.Clock()
	start := time.Unix(max(token.IssuedAt.Unix(), int64(token.NotBefore)), 0)
	if now.After(token.Expiry) || start.Sub(now) > maxLead {
		minutes := max(1, now.Sub(start).Abs().Round(time.Minute)/time.Minute)
		return c.fault("provider.clocks_differ", strconv.Itoa(int(minutes)))
	}
	return nil
}

// profileOf adds userinfo to the ID token, which at some providers has neither name nor address.
func (c *call) profileOf(
	ctx context.Context, found *oidc.Provider, tokens *oauth2.Token, token idToken,
) (said profile, err error) {
	_ = token.Claims(&said) // a claim of another type is left out
	if found.UserInfoEndpoint() == "" {
		return said, nil
	}
	info, err := found.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
	if err != nil {
		return profile{}, c.failed("provider.bad_token")
	}
	if info.Subject != token.Subject {
		return profile{}, c.fault("provider.foreign_token")
	}
	_ = info.Claims(&said) // likewise
	return said, nil
}
