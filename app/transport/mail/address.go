package mail

import (
	netmail "net/mail"
	"strings"

	"zaehlwerk/app/base/input"
)

// ParseAddress reads an address as people write it, with or without a name before it.
// A mail's header would want quotes around a name such as "Muster, Erika"; people do not.
func ParseAddress(raw string) (address *netmail.Address, ok bool) {
	text := input.Unquote(raw)
	address, err := netmail.ParseAddress(text)
	if err == nil {
		return address, true
	}
	bracket := max(strings.LastIndex(text, "<"), 0)
	address, err = netmail.ParseAddress(strings.TrimPrefix(input.Unquote(text[bracket:]), "mailto:"))
	if err != nil {
		return nil, false
	}
	address.Name = input.Unquote(text[:bracket])
	return address, true
}
