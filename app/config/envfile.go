package config

import (
	"os"
	"regexp"
	"strings"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
)

// No shell reads an env file. systemd and Docker pass on a comment after the
// value, systemd without the space if the value was quoted, and expand nothing.
var (
	comment = regexp.MustCompile(`\s+#.*|#\s.*|^#.*`)
	// hashInName may be a comment, or the name of a folder such as "Disk #2".
	hashInName = regexp.MustCompile(`\S #[^\s#]`)
	shellMarks = regexp.MustCompile("\\$[{(A-Za-z_]|^%[a-zA-Z]|^=|[A-Z_]{2,}=|^[\"']|[\"';,\\\\]$|`")
)

func withoutLeftovers(value string) string {
	return input.Unquote(comment.ReplaceAllString(input.Unquote(value), ""))
}

// cleanPath is withoutLeftovers for a path, where a wrong guess would start an
// empty instance elsewhere. What exists is meant as it stands.
func cleanPath(value string) string {
	value = input.Unquote(value)
	if exists(value) || hashInName.MatchString(value) {
		return value
	}
	return withoutLeftovers(value)
}

// parsePath refuses to make a folder of what only a shell would have understood.
func parsePath(name, text string) (string, error) {
	switch {
	case strings.HasPrefix(text, "~"):
		return "", fault.Field(name, "config.tilde")
	case exists(text):
		return text, nil
	case hashInName.MatchString(text):
		return "", fault.Field(name, "config.hash", text)
	case shellMarks.MatchString(text):
		return "", fault.Field(name, "config.shell", text)
	}
	return text, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
