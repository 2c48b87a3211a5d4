package receiver

import (
	"encoding/base64"
	"strings"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
)

const maxCredential = 2000

// Login is what a receiver asks for: a token, or a user and a password.
type Login struct {
	Token    string `json:"token,omitempty"`
	User     string `json:"benutzer,omitempty"`
	Password string `json:"passwort,omitempty"`
}

// access is what the settings of every kind have: any may stand behind a proxy that asks for a login.
type access struct {
	Login Login `json:"zugang" field:"sealed" jsonschema:"never shown again; null removes it"`
}

func (a *access) Access() *Login { return &a.Login }

// Check is for kinds that have no settings of their own.
func (*access) Check(Owner) error { return nil }

// LoginSort is what a kind of receiver usually asks for.
type LoginSort int

// The sorts of login.
const (
	RarelyAny LoginSort = iota
	TokenLogin
	PasswordLogin
)

// Clean checks a login as it was typed. An empty one is no login.
func (l Login) Clean() (Login, error) {
	l.Token = input.Token(l.Token)
	for _, part := range []*string{&l.Token, &l.User, &l.Password} {
		*part = input.Trim(*part)
		if *part == "" {
			continue
		}
		if _, err := input.Verbatim("zugang", *part, maxCredential); err != nil {
			return Login{}, err
		}
	}
	switch {
	case l.Token != "" && l.User+l.Password != "":
		return Login{}, fault.Field("zugang", "login.both")
	case l.Password != "" && l.User == "":
		return Login{}, fault.Field("zugang", "login.no_user")
	case strings.Contains(l.User, ":"):
		return Login{}, fault.Field("zugang", "login.colon")
	}
	return l, nil
}

// authorization returns the value of the header, or "" without a login.
func (l Login) authorization() string {
	switch {
	case l.Token != "":
		return "Bearer " + l.Token
	case l.User != "":
		return "Basic " + base64.StdEncoding.EncodeToString([]byte(l.User+":"+l.Password))
	}
	return ""
}
