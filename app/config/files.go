package config

import (
	"crypto/x509"
	"strings"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
)

type roots struct {
	pool       *x509.CertPool
	someUnread bool
}

// readRoots adds each certificate on its own, since the pool passes over one
// that it cannot read without a word.
func readRoots(name, path string) (r roots, err error) {
	if path == "" {
		return r, nil
	}
	text, err := readText(name, path)
	if err != nil {
		return r, err
	}
	r.pool, err = x509.SystemCertPool()
	if err != nil {
		return r, err
	}
	const begin = "-----BEGIN "
	added := 0
	for _, block := range strings.Split(text, begin)[1:] {
		if r.pool.AppendCertsFromPEM([]byte(begin + block)) {
			added++
		} else {
			r.someUnread = true
		}
	}
	if added == 0 {
		return r, fault.Field(name, "config.no_certificate", path)
	}
	return r, nil
}

// secretOrFile reads a secret from its setting, or else from the file that
// the setting of that name with "_FILE" gives.
func secretOrFile(path string) parser[string] {
	return func(name, secret string) (string, error) {
		if path == "" {
			return secret, nil
		}
		if secret != "" {
			return "", fault.Field(name+"_FILE", "config.both", name)
		}
		secret, err := readText(name+"_FILE", path)
		if len(input.Lines(secret)) > 1 {
			return "", fault.Field(name+"_FILE", "config.secret_lines", path)
		}
		return secret, err
	}
}

func readText(name, path string) (string, error) {
	text, err := input.ReadFile(path)
	if err != nil {
		return "", fault.Field(name, "config.file", err.Error())
	}
	return input.Trim(string(text)), nil
}
