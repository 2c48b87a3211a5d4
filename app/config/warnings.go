package config

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
)

// ours matches a variable that was meant for this program, however it is spelt.
var ours = regexp.MustCompile(`(?i)^\W*(export\s+)?(z(ae|ä|a)h?lwerk|webhook)_`)

// Warnings names what was set and has no effect, in these settings and among
// the variables of environ. None of it stops the start: a host may set variables
// of such names itself, as Kubernetes does for a service called zaehlwerk.
func (c Config) Warnings(environ []string) []*fault.Error {
	values := map[string]string{}
	var warnings []*fault.Error
	for _, s := range c.Flags.Settings() {
		values[s.Name] = s.Value
		if s.Secret && comment.MatchString(s.Value) {
			warnings = append(warnings, fault.Field(s.Name, "config.comment_in_secret"))
		}
		if s.Secret && input.Quoted(s.Value) {
			warnings = append(warnings, fault.Field(s.Name, "config.quotes_in_secret"))
		}
	}
	for _, s := range c.Flags.Settings() {
		if s.Value != s.Default && s.needs != "" && values[s.needs] == "" {
			warnings = append(warnings, fault.Field(s.Name, "config.needs", s.needs))
		}
	}
	for _, variable := range environ {
		name, value, _ := strings.Cut(variable, "=")
		if _, known := values[name]; !known && value != "" && ours.MatchString(name) {
			warnings = append(warnings, fault.Field(name, "config.unknown", nearest(name, values)))
		}
	}
	if c.unreadRoots {
		warnings = append(warnings, fault.Field("ZAEHLWERK_CA_FILE", "config.some_certificates", c.Flags.CAFile))
	}
	for _, file := range []struct{ name, secret string }{
		{"ZAEHLWERK_SMTP_PASSWORD_FILE", c.Mail.Password},
		{"ZAEHLWERK_OIDC_CLIENT_SECRET_FILE", c.Provider.ClientSecret},
	} {
		if values[file.name] != "" && file.secret == "" {
			warnings = append(warnings, fault.Field(file.name, "config.empty_file", values[file.name]))
		}
	}
	return warnings
}

// nearest returns the setting that shares the most runs of three letters with a name.
func nearest(name string, settings map[string]string) string {
	name = strings.ToUpper(ours.ReplaceAllString(name, ""))
	shared := func(setting string) (n int) {
		setting = ours.ReplaceAllString(setting, "")
		for i := range len(name) - 2 {
			if strings.Contains(setting, name[i:i+3]) {
				n++
			}
		}
		return n
	}
	return slices.MaxFunc(slices.Sorted(maps.Keys(settings)), func(a, b string) int { return shared(a) - shared(b) })
}
