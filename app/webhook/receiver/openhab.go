package receiver

import (
	"context"
	"fmt"
	"net/http"
	"regexp"

	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/transport/outbound"
)

// openHAB updates the states of four items through the REST API.
type openHAB struct {
	access
	prefixed
}

var openHABPrefix = prefixRule{
	lead: "Zaehlwerk_", separator: "_", refusal: "openhab.prefix",
	pattern: regexp.MustCompile(`^[A-Za-z_]\w*$`),
}

func (*openHAB) Traits() Traits {
	return Traits{
		Name: "openhab", Example: "http://192.168.1.40:8080", Refresh: RefreshByDefault, Address: baseAddress("rest"),
	}
}

func (o *openHAB) Check(owner Owner) (err error) {
	o.Prefix, err = openHABPrefix.check(o.Prefix, owner)
	return err
}

func (o *openHAB) item(name counter.Name) string { return o.Prefix + "_" + string(name) }

func (o *openHAB) Deliver(ctx context.Context, d Delivery) (outcome outbound.Outcome) {
	for _, name := range counter.Names {
		item := o.item(name)
		request := d.request(http.MethodPut, d.URL+"/rest/items/"+item+"/state", "text/plain", []byte(d.number(name)))
		outcome = d.Client.Do(ctx, request)
		switch outcome.Status {
		case http.StatusNotFound:
			outcome.Cause = i18n.M("openhab.no_item", item)
		case http.StatusBadRequest:
			outcome.Cause = i18n.M("openhab.not_a_number", item)
		}
		if !outcome.OK() {
			break
		}
	}
	return outcome
}

// Handover is an items file.
func (o *openHAB) Handover(t Target) Handover {
	var text []byte
	for _, name := range counter.Names {
		text = fmt.Appendf(text, "Number %s \"%s [%%d]\"\n", o.item(name), name.Label().In(t.Language))
	}
	return Handover{ContentType: plainText, FileName: "zaehlwerk.items", Text: string(text)}
}
