package api

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"

	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/account"
)

type me struct {
	Name string `json:"name"`
	Key  struct {
		Level account.Level `json:"recht"`
	} `json:"schluessel"`
}

func (s *handlers) counterRoutes() []route {
	return []route{
		op("GET /api/v1/ich", read, http.StatusOK, "Who the key belongs to", s.me),
		op("GET /api/v1/ich/zaehler", counters, http.StatusOK, "The four numbers; 304 if If-None-Match has their ETag", s.counters).
			or(http.StatusNotModified).fromAnyOrigin(),
		op("PUT /api/v1/ich/zahlen/{name}", write, http.StatusOK, "Push numbers under a name; a missing one is 0", s.push),
		op("PATCH /api/v1/ich/zahlen/{name}", write, http.StatusOK, "Push numbers under a name; a missing one is kept", s.push),
		op("DELETE /api/v1/ich/zahlen/{name}", write, http.StatusNoContent, "Remove the numbers under a name", s.deletePushed),
	}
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
	// A restore can bring back a stand with other numbers, so the tag covers all.
	sum := sha256.Sum256(fmt.Append(nil, counters))
	tag := fmt.Sprintf(`"%x"`, sum[:12])
	c.w.Header().Set("ETag", tag)
	c.w.Header().Set("Cache-Control", "private, no-cache")
	if known := strings.Join(c.r.Header.Values("If-None-Match"), ","); known == "*" || strings.Contains(known, strings.Trim(tag, `"`)) {
		c.status = http.StatusNotModified
	}
	return counters, nil
}

func (s *handlers) push(c *call, numbers counter.Partial) (counter.Counters, error) {
	return s.Sources.Push(c.Owner.ID, c.param("name"), numbers, c.r.Method == http.MethodPatch)
}

func (s *handlers) deletePushed(c *call, _ none) (none, error) {
	return none{}, s.Sources.DeletePushed(c.Owner.ID, c.param("name"))
}
