package api

import (
	"io"
	"mime"
	"net/http"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/field"
	"zaehlwerk/app/server/site"
)

// body reads the request's text by its byte order mark, else its declared
// charset, else as UTF-8. spelt is the limit in words.
func (c *call) body(limit int64, spelt string) ([]byte, error) {
	data, err := io.ReadAll(http.MaxBytesReader(c.w, c.r.Body, limit))
	if err != nil {
		return nil, site.BodyFault(err, spelt)
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(declaredCharset(c.r)), data)
	if err != nil || !utf8.Valid(data) {
		return nil, fault.New(fault.Unreadable, "api.charset")
	}
	return data, nil
}

// declaredCharset leaves UTF-8 as it is, since its decoder would hide bad bytes.
func declaredCharset(r *http.Request) transform.Transformer {
	_, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type")) // any type will do, or none
	charset, err := htmlindex.Get(parameters["charset"])
	if err != nil || charset == unicode.UTF8 {
		return transform.Nop
	}
	return charset.NewDecoder()
}

// decode reads a JSON body of the usual size.
func (c *call) decode(target any) error {
	data, err := c.body(site.MaxBody, "64 KB")
	if err != nil {
		return err
	}
	return field.Decode(data, target)
}
