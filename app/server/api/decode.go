package api

import (
	"io"
	"net/http"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/field"
	"zaehlwerk/app/server/site"
)

// body reads the request's text, whatever its Content-Type. spelt is the limit in words.
func (c *call) body(limit int64, spelt string) ([]byte, error) {
	data, err := io.ReadAll(http.MaxBytesReader(c.w, c.r.Body, limit))
	if err != nil {
		return nil, site.BodyFault(err, spelt)
	}
	// Windows programs lead with a byte order mark.
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil || !utf8.Valid(data) {
		return nil, fault.New(fault.Unreadable, "input.encoding")
	}
	return data, nil
}

// decode reads a JSON body of the usual size.
func (c *call) decode(target any) error {
	data, err := c.body(site.MaxBody, "64 KB")
	if err != nil {
		return err
	}
	return field.Decode(data, target)
}
