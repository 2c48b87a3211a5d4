package api

import (
	"net/http"
	"reflect"
	"strings"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/field"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/maintenance"
	"zaehlwerk/app/source"
)

// The levels that routes ask for. A route without one admits nobody.
const (
	anyone    account.Level = "anyone"
	counters                = account.LevelCounters
	read                    = account.LevelRead
	write                   = account.LevelWrite
	monitor                 = account.LevelMonitor
	workbench               = account.LevelWorkbench
)

// route is one operation.
type route struct {
	method, path string
	level        account.Level
	summary      string
	status       int
	in, out      reflect.Type
	// kindFields are what body and reply go on with. See [withKinds].
	kindFields field.List
	// rawBody is true if the handler reads a body that is no JSON.
	rawBody bool
	// other is a second status that the handler may set, or 0.
	other int
	// query describes the query's parameters.
	query map[string]string
	// always keeps the route open in maintenance mode, as Werkbank routes are.
	always    bool
	anyOrigin bool
	handle    func(*call) error
}

// none stands for a request or a reply without a body.
type none struct{}

// text is a reply that is not made from a Go value.
type text struct{ contentType, body string }

// op makes a route from a pattern such as "GET /api/v1/ich" and a typed handler.
func op[In, Out any](
	pattern string, level account.Level, status int, summary string, handler func(*call, In) (Out, error),
) route {
	handle := func(c *call) error {
		var in In
		if reflect.TypeFor[In]() != reflect.TypeFor[none]() {
			if err := c.decode(&in); err != nil {
				return err
			}
		}
		c.status = status
		out, err := handler(c, in)
		if err == nil {
			c.reply(c.status, out)
		}
		return err
	}
	method, path, _ := strings.Cut(pattern, " ")
	return route{
		method: method, path: path, level: level, summary: summary, status: status,
		in: reflect.TypeFor[In](), out: reflect.TypeFor[Out](), handle: handle,
	}
}

func (r route) or(status int) route {
	r.other = status
	return r
}

func (r route) evenInMaintenance() route {
	r.always = true
	return r
}

func (s *handlers) serve(route route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		c := s.newCall(w, r)
		if route.anyOrigin {
			allowAnyOrigin(w.Header())
		}
		err := s.admit(c, route)
		if err == nil {
			err = route.handle(c)
		}
		if err != nil {
			c.fail(err)
		}
	}
}

func (s *handlers) admit(c *call, route route) error {
	c.w.Header().Set(source.InstanceHeader, s.Site.Instance)
	if route.level != anyone {
		scheme, token, _ := strings.Cut(input.Trim(c.r.Header.Get("Authorization")), " ")
		if !strings.EqualFold(scheme, "Bearer") {
			token = ""
		}
		var err error
		c.Caller, err = s.Accounts.Authenticate(s.Site.Caller(c.r), input.Unquote(token))
		if err != nil {
			c.w.Header().Set("WWW-Authenticate", "Bearer")
			return err
		}
		if route.level == "" || !c.Allows(route.level) {
			return fault.New(fault.Forbidden, "api.level", string(c.Level), string(route.level))
		}
	}
	if route.always || route.level == workbench {
		return nil
	}
	return maintenance.Refuse(s.DB)
}
