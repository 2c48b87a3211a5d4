package webhook

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/field"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/base/version"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/transport/attempt"
	"zaehlwerk/app/transport/outbound"
	"zaehlwerk/app/webhook/receiver"
)

// Draft is a webhook as it was typed or sent. A nil field was left out.
type Draft struct {
	Name     *string `json:"name,omitempty" jsonschema:"at most 80 characters; by default the address's host"`
	URL      *string `json:"url,omitempty" jsonschema:"an address on an approved target"`
	Active   *bool   `json:"aktiv,omitempty"`
	Receiver *string `json:"empfaenger,omitempty" jsonschema:"the kind of receiver; by default standard"`
	Refresh  *int64  `json:"auffrischen,omitempty" jsonschema:"seconds until the last message is repeated; 0 for never"`
	Revive   *bool   `json:"selbstEinschalten,omitempty" jsonschema:"keep trying for 30 days after giving up"`

	PausedUntil *calendar.Day `json:"pauseBis,omitempty" jsonschema:"it is off until this day begins; null ends that"`

	// Seen is the version that a form showed, if the draft comes from one.
	Seen version.Mark `json:"-"`
	// From is where a phone is being set up.
	From Visit `json:"-"`
	// Fields are those of its kind.
	Fields field.Values `json:"-"`
	// Ask asks the admins for a target that is not approved, and saves the webhook to wait for them.
	Ask bool `json:"-"`
	// KeepPassword takes an empty password for the stored one, which a form never shows.
	KeepPassword bool `json:"-"`
	// AddPath gives the address of a new server alone the [SuggestedPath].
	AddPath bool `json:"-"`
	// WarnOfTwin refuses an address to which another Node-RED webhook delivers. See [ErrTwin].
	WarnOfTwin bool `json:"-"`
}

// Version changes with anything that the webhook's form shows.
func (w Webhook) Version() version.Mark {
	return version.Of(w.Name, w.URL, w.Refresh, w.Revive, field.ToForm(w.kind))
}

// over checks name, route and refresh, and lays them over a webhook. A login that is given ends up in its kind.
func (d Draft) over(w Webhook, owner account.User, rules Rules) (_ Webhook, err error) {
	stored := w.Route
	w.Route, err = d.route(stored, owner)
	if err != nil {
		return w, err
	}
	w.Name, err = d.name(w)
	if err != nil {
		return w, err
	}
	traits := w.kind.Traits()
	if w.Receiver != stored.Receiver { // another kind's habit means nothing here
		w.Refresh = 0
		if traits.Refresh == receiver.RefreshByDefault {
			w.Refresh = rules.UsualRefresh()
		}
	}
	if d.Refresh != nil && *d.Refresh != seconds(w.Refresh) {
		w.Refresh, err = parseRefresh(*d.Refresh, traits, rules.Spacing)
	}
	return w, err
}

func (d Draft) name(w Webhook) (string, error) {
	if d.Name == nil {
		host := outbound.HostOf(w.Origin)
		return cmp.Or(w.Name, host[:min(len(host), input.MaxName)]), nil
	}
	return input.Required("name", *d.Name, input.MaxName)
}

func (d Draft) route(stored Route, owner account.User) (Route, error) {
	name := cmp.Or(input.Trim(input.Or(d.Receiver, stored.Receiver)), receiver.Kinds[0].Traits().Name)
	kind, err := receiver.Named(name)
	if err != nil {
		return stored, err
	}
	route := Route{Receiver: kind.Traits().Name, kind: kind}
	if route.Receiver == stored.Receiver {
		route = stored
		route.kind = field.Copy(stored.kind)
	}
	if err := d.Fields.Fill(route.kind, route.Receiver, receiver.Fields); err != nil {
		return route, err
	}
	switch {
	case d.URL != nil || !stored.PathLost:
		route.Address, err = parseAddress(kind.Traits(), d.address(stored, kind, owner), route.Address)
	case route.Receiver != stored.Receiver:
		err = fault.At("url", attempt.ErrPathLost.Message)
	}
	if err != nil {
		return route, err
	}
	login := route.kind.Access()
	*login, err = login.Clean()
	if err != nil {
		return route, err
	}
	return route, route.kind.Check(ownerOf(owner))
}

// serverAlone matches an address as a browser shows it for a start page or for Node-RED's editor.
var serverAlone = regexp.MustCompile(`^([^/]+//[^/?#]+)/?(#flow/\w+)?$`)

// address is what was typed, or else what is stored. Only another server gets the
// suggested path, so that an edit can still choose the root for a script.
func (d Draft) address(stored Route, kind receiver.Kind, owner account.User) string {
	typed, path := input.Or(d.URL, stored.URL), SuggestedPath(kind, owner)
	match := serverAlone.FindStringSubmatch(input.Unquote(typed))
	if !d.AddPath || path == "" || match == nil {
		return typed
	}
	server, err := outbound.ParseAddress("url", match[1])
	if err != nil || server.Origin.String() == stored.Origin && !stored.PathLost {
		return typed
	}
	return match[1] + path
}

// SuggestedPath is the path that a form suggests to an account, or "" for a kind that needs none.
func SuggestedPath(kind receiver.Kind, owner account.User) string {
	if path := kind.Traits().Path; path != nil {
		return path(ownerOf(owner))
	}
	return ""
}

func (d Draft) givesLogin(kind receiver.Kind) bool {
	return slices.ContainsFunc(field.Of(kind).Sealed(), d.Fields.Gives)
}

func parseAddress(traits receiver.Traits, raw string, stored attempt.Address) (attempt.Address, error) {
	address, err := outbound.ParseAddress("url", raw)
	sameServer := address.Origin.String() == stored.Origin && !stored.PathLost
	switch {
	case !traits.Broker && outbound.IsWrongScheme(err):
		err = fault.Field("url", "address.http_only")
	case err != nil:
	case traits.Broker && address.Origin.IsHTTP():
		err = fault.Field("url", "webhook.needs_broker")
	case !traits.Broker && !address.Origin.IsHTTP():
		err = fault.Field("url", "address.http_only")
	case traits.Unnamed != nil && traits.Unnamed(address) && sameServer:
		query := address.URL.RawQuery
		address, err = outbound.ParseAddress("url", stored.URL) // a new name would cut off whatever listens to the old
		address.URL.RawQuery = query
	case traits.Address != nil:
		address, err = traits.Address(address)
	}
	return attempt.Address{URL: address.String(), Origin: address.Origin.String()}, err
}

func parseRefresh(given int64, traits receiver.Traits, spacing time.Duration) (time.Duration, error) {
	least, most := max(seconds(spacing+time.Second-1), 1), seconds(maxRefresh)
	switch {
	case given == 0:
		return 0, nil
	case traits.Refresh == receiver.RefreshRefused:
		return 0, fault.Field("auffrischen", "input.not_for_kind", traits.Name)
	case given < least || given > most:
		return 0, fault.Field("auffrischen", "webhook.refresh_range", strconv.FormatInt(least, 10))
	}
	return time.Duration(given) * time.Second, nil
}

func seconds(d time.Duration) int64 { return int64(d / time.Second) }

// reroutes reports whether a webhook delivers elsewhere or otherwise than before.
func reroutes(old, w Webhook) bool {
	if w.Address != old.Address || w.Receiver != old.Receiver || w.loginID != old.loginID {
		return true
	}
	return !w.kind.Traits().Phone && len(field.Changed(old.kind, w.kind)) > 0
}
