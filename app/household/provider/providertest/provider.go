// Package providertest is an OpenID Connect provider that signs in whoever a
// test names, without asking, and that lies where the test tells it to.
package providertest

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/url"
	"sync"
	"time"
)

// What the provider knows of its one client.
const (
	ClientID     = "zaehlwerk"
	ClientSecret = "a secret+with/signs"
)

// Claims are the members of a token or of userinfo. A nil value leaves its member out.
type Claims map[string]any

// Behaviour is what the provider does. Change it with [Provider.Set].
type Behaviour struct {
	Issuer, Redirect string
	// Person is userinfo. Of it, the ID token has only the subject.
	Person Claims
	// Token and UserInfo replace what would be said.
	Token, UserInfo Claims
	// Reply replaces members of the query that the browser is sent back with.
	Reply url.Values
	// Hold shows the address to go back to, and does not send the browser there.
	Hold bool
	// Ahead is how far its clock is ahead.
	Ahead time.Duration
	// PostOnly takes the client's secret in the form, and not by Basic.
	PostOnly bool
	// RawBasic offers both ways but does not unescape Basic, so that [ClientSecret] passes only in the form.
	RawBasic bool
	// Next signs in if the provider asks anew. IgnoresPrompt has it never ask.
	Next          Claims
	IgnoresPrompt bool
	// ForgesSignature signs with a key that it does not publish.
	ForgesSignature bool
	// Instead answers for these paths.
	Instead map[string]http.HandlerFunc
}

// Provider is the handler of all its paths.
type Provider struct {
	address string
	clock   func() time.Time
	key     ed25519.PrivateKey

	mu        sync.Mutex
	behaviour Behaviour
	grants    map[string]grant // by code
	redeemed  map[string]grant // by access token
	exchanges int
}

type grant struct {
	request  url.Values
	person   Claims
	signedIn time.Time
}

// New makes the provider at an address, for a client with that redirect address.
func New(address, redirect string, clock func() time.Time) *Provider {
	return &Provider{
		address: address, clock: clock, key: newKey(), behaviour: Behaviour{Issuer: address, Redirect: redirect},
		grants: map[string]grant{}, redeemed: map[string]grant{},
	}
}

func newKey() ed25519.PrivateKey {
	_, key, _ := ed25519.GenerateKey(nil) // the system's randomness does not fail
	return key
}

// Set changes what the provider does.
func (p *Provider) Set(change func(*Behaviour)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change(&p.behaviour)
}

// SignsIn says who is signed in at the provider from now on.
func (p *Provider) SignsIn(subject, name, email string) {
	p.Set(func(b *Behaviour) {
		b.Person = Claims{"sub": subject, "preferred_username": name, "email": email, "email_verified": true}
	})
}

// Exchanges is how often it was asked to redeem a code.
func (p *Provider) Exchanges() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.exchanges
}

func (p *Provider) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	instead := p.behaviour.Instead[r.URL.Path]
	p.mu.Unlock()
	if instead != nil {
		instead(w, r)
		return
	}
	_ = r.ParseForm() // a broken form is an empty one
	p.mu.Lock()
	defer p.mu.Unlock()
	switch r.URL.Path {
	case "/.well-known/openid-configuration":
		p.describe(w)
	case "/authorize":
		p.authorize(w, r)
	case "/token":
		p.exchange(w, r)
	case "/keys":
		key := Claims{"kty": "OKP", "crv": "Ed25519", "x": encode(p.key.Public().(ed25519.PublicKey))}
		reply(w, http.StatusOK, Claims{"keys": []Claims{key}})
	case "/userinfo":
		reply(w, http.StatusOK, p.redeemed[r.Header.Get("Authorization")].person.with(p.behaviour.UserInfo))
	default:
		http.NotFound(w, r)
	}
}

func (p *Provider) describe(w http.ResponseWriter) {
	methods := []string{"client_secret_post"}
	if !p.behaviour.PostOnly {
		methods = append(methods, "client_secret_basic")
	}
	reply(w, http.StatusOK, Claims{
		"issuer": p.behaviour.Issuer, "authorization_endpoint": p.address + "/authorize",
		"token_endpoint": p.address + "/token", "jwks_uri": p.address + "/keys",
		"userinfo_endpoint": p.address + "/userinfo", "token_endpoint_auth_methods_supported": methods,
		"id_token_signing_alg_values_supported": []string{"EdDSA", "HS256", "none"},
	})
}

func (p *Provider) now() time.Time { return p.clock().Add(p.behaviour.Ahead) }

func (p *Provider) authorize(w http.ResponseWriter, r *http.Request) {
	if r.Form.Get("client_id") != ClientID || r.Form.Get("redirect_uri") != p.behaviour.Redirect {
		http.Error(w, "unknown client or redirect_uri", http.StatusBadRequest)
		return
	}
	signedIn := p.now().Add(-time.Hour)
	if r.Form.Get("max_age") == "0" {
		http.Error(w, "asking for a sign-in without end", http.StatusLoopDetected)
		return
	}
	if r.Form.Get("prompt") == "login" && !p.behaviour.IgnoresPrompt {
		signedIn = p.now()
		if p.behaviour.Next != nil {
			p.behaviour.Person, p.behaviour.Next = p.behaviour.Next, nil
		}
	}
	code := rand.Text()
	p.grants[code] = grant{request: r.Form, person: p.behaviour.Person, signedIn: signedIn}
	query := url.Values{"code": {code}, "state": {r.Form.Get("state")}}
	maps.Copy(query, p.behaviour.Reply)
	back := p.behaviour.Redirect + "?" + query.Encode()
	if p.behaviour.Hold {
		_, _ = io.WriteString(w, back) // the test sees what is missing
		return
	}
	http.Redirect(w, r, back, http.StatusFound)
}

func (p *Provider) exchange(w http.ResponseWriter, r *http.Request) {
	p.exchanges++
	if !p.knowsClient(r) {
		reply(w, http.StatusUnauthorized, Claims{"error": "invalid_client"})
		return
	}
	granted, found := p.grants[r.Form.Get("code")]
	delete(p.grants, r.Form.Get("code"))
	challenge := sha256.Sum256([]byte(r.Form.Get("code_verifier")))
	if !found || granted.request.Get("code_challenge") != encode(challenge[:]) {
		reply(w, http.StatusBadRequest, Claims{"error": "invalid_grant"})
		return
	}
	token := Claims{
		"iss": p.behaviour.Issuer, "aud": ClientID, "sub": granted.person["sub"], "nonce": granted.request.Get("nonce"),
		"iat": p.now().Unix(), "exp": p.now().Add(5 * time.Minute).Unix(),
	}
	if granted.request.Has("max_age") {
		token["auth_time"] = granted.signedIn.Unix()
	}
	access := rand.Text()
	p.redeemed["Bearer "+access] = granted
	reply(w, http.StatusOK, Claims{
		"access_token": access, "token_type": "Bearer", "id_token": p.sign(token.with(p.behaviour.Token)),
	})
}

func (p *Provider) knowsClient(r *http.Request) bool {
	if p.behaviour.PostOnly || p.behaviour.RawBasic {
		return r.Form.Get("client_id") == ClientID && r.Form.Get("client_secret") == ClientSecret
	}
	id, secret, _ := r.BasicAuth()
	return id == ClientID && secret == url.QueryEscape(ClientSecret)
}

func (p *Provider) sign(claims Claims) string {
	key := p.key
	if p.behaviour.ForgesSignature {
		key = newKey()
	}
	payload, _ := json.Marshal(claims) // claims are plain values
	signed := encode([]byte(`{"alg":"EdDSA"}`)) + "." + encode(payload)
	return signed + "." + encode(ed25519.Sign(key, []byte(signed)))
}

func (c Claims) with(changes Claims) Claims {
	changed := Claims{}
	maps.Copy(changed, c)
	maps.Copy(changed, changes)
	maps.DeleteFunc(changed, func(_ string, value any) bool { return value == nil })
	return changed
}

func encode(data []byte) string { return base64.RawURLEncoding.EncodeToString(data) }

func reply(w http.ResponseWriter, status int, body Claims) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client sees what is missing
}
