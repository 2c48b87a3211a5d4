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
type openHAB struct{}

var openHABPrefix = prefixRule{
	lead: "Zaehlwerk_", separator: "_", refusal: "openhab.prefix",
	pattern: regexp.MustCompile(`^[A-Za-z_]\w*$`),
}

func (openHAB) Traits() Traits {
	return Traits{Name: "openhab", Example: "http://192.168.1.40:8080", Prefix: openHABPrefix.check, Address: baseAddress("rest")}
}

func openHABItem(t Target, name counter.Name) string { return t.Prefix + "_" + string(name) }

func (openHAB) Deliver(ctx context.Context, d Delivery) (outcome outbound.Outcome) {
	for _, name := range counter.Names {
		item := openHABItem(d.Target, name)
		outcome = d.Client.Do(ctx, d.request(http.MethodPut, d.URL+"/rest/items/"+item+"/state", "text/plain", []byte(d.number(name))))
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
func (openHAB) Handover(t Target) Handover {
	var text []byte
	for _, name := range counter.Names {
		text = fmt.Appendf(text, "Number %s \"%s [%%d]\"\n", openHABItem(t, name), name.Label().In(t.Language))
	}
	return Handover{ContentType: plainText, FileName: "zaehlwerk.items", Text: string(text)}
}
