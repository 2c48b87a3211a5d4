package webhook

import (
	"cmp"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/transport/attempt"
	"zaehlwerk/app/transport/outbound"
	"zaehlwerk/app/webhook/receiver"
)

// Draft is a webhook as it was typed or sent. A nil field was left out.
type Draft struct {
	Name     *string         `json:"name,omitempty" jsonschema:"at most 80 characters; by default the address's host"`
	URL      *string         `json:"url,omitempty" jsonschema:"an address on an approved target"`
	Active   *bool           `json:"aktiv,omitempty"`
	Receiver *string         `json:"empfaenger,omitempty" jsonschema:"the kind of receiver; by default standard"`
	Prefix   *string         `json:"praefix,omitempty" jsonschema:"what the receiver's names for the numbers start with"`
	Counter  *string         `json:"zaehler,omitempty" jsonschema:"the one number that a homey webhook carries"`
	Login    *receiver.Login `json:"zugang,omitempty" jsonschema:"never shown again; null removes it"`
}

// over checks name and route, and lays them over a webhook.
func (d Draft) over(w Webhook, user account.User) (Webhook, error) {
	kind, err := receiver.Named(cmp.Or(input.Trim(input.Or(d.Receiver, w.Receiver)), receiver.Kinds[0].Traits().Name))
	if err != nil {
		return w, err
	}
	traits := kind.Traits()
	if w.PathLost && d.URL == nil { // nothing else of the route can be checked without it
		return d.overLost(w)
	}
	typed := input.Or(d.URL, w.URL)
	if traits.Name != w.Receiver { // another kind's fields mean nothing here
		w.Route = Route{Receiver: traits.Name}
	}
	address, err := parseAddress(traits, typed, w.Route)
	if err != nil {
		return w, err
	}
	w.Address = attempt.Address{URL: address.String(), Origin: address.Origin.String()}
	if d.Name == nil {
		w.Name = cmp.Or(w.Name, address.Origin.Host[:min(len(address.Origin.Host), input.MaxName)])
	} else if w.Name, err = input.Required("name", *d.Name, input.MaxName); err != nil {
		return w, err
	}
	if w.Prefix, err = parsePrefix(traits, input.Or(d.Prefix, w.Prefix), user); err != nil {
		return w, err
	}
	w.Counter, err = parseCounter(traits, input.Or(d.Counter, string(w.Counter)))
	return w, err
}

func (d Draft) overLost(w Webhook) (_ Webhook, err error) {
	if d.Receiver != nil || d.Prefix != nil || d.Counter != nil {
		return w, fault.At("url", attempt.ErrPathLost.Message)
	}
	w.Name, err = input.Required("name", input.Or(d.Name, w.Name), input.MaxName)
	return w, err
}

func parseAddress(traits receiver.Traits, raw string, stored Route) (outbound.Address, error) {
	address, err := outbound.ParseAddress("url", raw)
	switch {
	case err != nil:
		return address, err
	case traits.Broker && address.Origin.IsHTTP():
		return address, fault.Field("url", "webhook.needs_broker")
	case !traits.Broker && !address.Origin.IsHTTP():
		return address, fault.Field("url", "address.http_only")
	case traits.Unnamed != nil && traits.Unnamed(address) && address.Origin.String() == stored.Origin && !stored.PathLost:
		named, err := outbound.ParseAddress("url", stored.URL) // a new name would cut off whatever listens to the old
		named.URL.RawQuery = address.URL.RawQuery
		return named, err
	case traits.Address != nil:
		return traits.Address(address)
	}
	return address, nil
}

func parsePrefix(traits receiver.Traits, raw string, user account.User) (string, error) {
	typed, err := input.Optional("praefix", raw, input.MaxName)
	switch {
	case err != nil:
		return "", err
	case traits.Prefix != nil:
		return traits.Prefix(typed, receiver.Owner{ID: user.ID.String(), Name: user.Name})
	case typed != "":
		return "", fault.Field("praefix", "input.not_for_kind", traits.Name)
	}
	return "", nil
}

func parseCounter(traits receiver.Traits, raw string) (counter.Name, error) {
	switch {
	case input.Trim(raw) == "":
		return "", nil
	case !traits.OneNumber:
		return "", fault.Field("zaehler", "input.not_for_kind", traits.Name)
	}
	return input.Choice("zaehler", raw, counter.Names...)
}
