package config

import (
	"cmp"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/transport/dispatch"
	"zaehlwerk/app/transport/outbound"
)

const maxDuration = 30 * 24 * time.Hour

var (
	unit      = regexp.MustCompile(` *[a-z]+ *`)
	unitWords = map[string]string{"sec": "s", "sek": "s", "min": "m", "mins": "m", "std": "h"}
	bare      = regexp.MustCompile(`^[\d.]+$`)
	// thousands is a number whose dot a German reads as a separator of thousands.
	thousands = regexp.MustCompile(`^[1-9]\d{0,2}\.\d{3}$`)
)

// ParseListen reads an address to listen on. A port alone is on loopback.
func ParseListen(name, text string) (string, error) {
	address := strings.TrimSuffix(strings.TrimPrefix(input.Fold(text), "http://"), "/")
	if !strings.Contains(address, ":") {
		address = "127.0.0.1:" + address
	}
	_, port, err := net.SplitHostPort(address)
	if _, badPort := strconv.ParseUint(port, 10, 16); err != nil || badPort != nil {
		return "", fault.Field(name, "config.listen", text)
	}
	return address, nil
}

func parseURL(name, text string) (*outbound.Address, error) {
	if text == "" {
		return nil, nil //nolint:nilnil // the setting is optional
	}
	address, err := outbound.ParseAddress(name, text)
	if !strings.Contains(text, "://") || err == nil && (!address.Origin.IsHTTP() || address.URL.RawQuery != "") {
		err = fault.Field(name, "config.url")
	}
	return &address, err
}

func parseZone(name, text string) (*time.Location, error) {
	text = strings.TrimPrefix(text, ":")
	if text == "" {
		return time.Local, nil
	}
	if !filepath.IsAbs(text) {
		return calendar.ParseZone(name, text)
	}
	data, err := os.ReadFile(text)
	if err != nil {
		return nil, fault.Field(name, "config.file", err.Error())
	}
	zone, err := time.LoadLocationFromTZData("Local", data)
	if err != nil {
		return nil, fault.Field(name, "date.zone", text)
	}
	return zone, nil
}

func parseDuration(name, text string) (time.Duration, error) {
	d, err := time.ParseDuration(unit.ReplaceAllStringFunc(input.Fold(text), func(typed string) string {
		word := strings.Trim(typed, " ")
		return cmp.Or(unitWords[word], word)
	}))
	if err != nil || d < 0 || d > maxDuration {
		return 0, fault.Field(name, "config.duration", text)
	}
	return d, nil
}

func parseInterval(name, text string) (time.Duration, error) {
	d, err := parseDuration(name, text)
	if err == nil && d == 0 {
		err = fault.Field(name, "config.zero")
	}
	return d, err
}

func parseSeconds(name, text string) (time.Duration, error) {
	if thousands.MatchString(text) {
		return 0, fault.Field(name, "config.thousands", text)
	}
	if bare.MatchString(text) {
		text += "s"
	}
	return parseDuration(name, text)
}

func ladderOf(step parser[time.Duration]) parser[dispatch.Ladder] {
	return func(name, text string) (ladder dispatch.Ladder, err error) {
		for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == ';' }) {
			item = input.Trim(item)
			if item == "" {
				continue
			}
			if len(strings.Fields(item)) > 1 && strings.ContainsAny(strings.Fields(item)[1], "0123456789") {
				return nil, fault.Field(name, "config.commas", item) // "30s 1m" is no single step of 90 s
			}
			delay, err := step(name, item)
			if err != nil {
				return nil, err
			}
			ladder = append(ladder, delay)
		}
		if len(ladder) == 0 {
			return nil, fault.Field(name, "config.duration", text)
		}
		return ladder, nil
	}
}

func parseSwitch(name, text string) (bool, error) {
	on, ok := input.Truth(text)
	if !ok {
		return false, fault.Field(name, "input.choice", "true, false")
	}
	return on, nil
}
