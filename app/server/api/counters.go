package api

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/source"
)

type me struct {
	Name string `json:"name"`
	Key  struct {
		Level account.Level `json:"recht"`
	} `json:"schluessel"`
}

func (s *handlers) counterRoutes() []route {
	return append(s.pushRoutes(),
		op("GET /api/v1/ich", read, http.StatusOK, "Who the key belongs to", s.me),
		op("GET /api/v1/ich/zaehler", counters, http.StatusOK, "The four numbers; 304 if If-None-Match has their ETag",
			s.counters).
			or(http.StatusNotModified).fromAnyOrigin(),
	)
}

func (s *handlers) pushRoutes() []route {
	const one = "/api/v1/ich/zahlen/{name}"
	return withKinds(source.PushFields,
		op("PUT "+one, write, http.StatusOK, "Push numbers under a name; a missing one is 0", s.push),
		op("PATCH "+one, write, http.StatusOK, "Push numbers under a name; a missing one is kept", s.push),
		op("DELETE "+one, write, http.StatusNoContent, "Remove the numbers under a name", s.deletePushed),
	)
}

func (s *handlers) me(c *call, _ none) (out me, _ error) {
	out.Name, out.Key.Level = c.Owner.Name, c.Level
	return out, nil
}

func (s *handlers) counters(c *call, _ none) (counter.Counters, error) {
	counters, err := s.Counters.Of(c.Owner.ID)
	if err != nil {
		return counters, err
	}
	if err := s.vouch(c); err != nil {
		return counters, err
	}
	// A restore can bring back a stand with other numbers, so the tag covers all.
	sum := sha256.Sum256(fmt.Append(nil, counters))
	tag := fmt.Sprintf(`"%x"`, sum[:12])
	c.w.Header().Set("ETag", tag)
	c.w.Header().Set("Cache-Control", "private, no-cache")
	known := strings.Join(c.r.Header.Values("If-None-Match"), ",")
	if known == "*" || strings.Contains(known, strings.Trim(tag, `"`)) {
		c.status = http.StatusNotModified
	}
	return counters, nil
}

// vouch says in the reply's headers whose numbers they are, and whether they are stale.
func (s *handlers) vouch(c *call) error {
	parts, err := s.Sources.PartsIn(c.Owner.ID)
	if err != nil {
		return err
	}
	c.w.Header().Set(source.PartsHeader, strings.Join(parts, ","))
	stale, err := s.Sources.StaleSince(s.DB, c.Owner.ID)
	if !stale.IsZero() {
		c.w.Header().Set(source.StaleHeader, strconv.FormatInt(stale.Unix(), 10))
	}
	return err
}

func (s *handlers) push(c *call, push source.Push) (counter.Counters, error) {
	return s.Sources.Push(c.Owner.ID, c.param("name"), push, c.r.Method == http.MethodPatch)
}

func (s *handlers) deletePushed(c *call, _ none) (none, error) {
	return none{}, s.Sources.DeletePushed(c.Owner.ID, c.param("name"))
}
