package receiver

import (
	"context"
	"net/http"
	"regexp"

	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/transport/outbound"
)

// standard takes the signed POST as it is. Node-RED is the usual one.
type standard struct{ access }

func (*standard) Traits() Traits {
	return Traits{
		Name: "standard", Example: "http://192.168.1.40:1880",
		SignedPost: true, Refresh: RefreshPreselected, Path: standardPath,
	}
}

// standardPath differs between accounts: of two flows on one path, the first answers for both.
func standardPath(owner Owner) string { return "/zaehlwerk-" + owner.handle() }

// lacksSecret matches what the flow answers if it has no secret, or another.
var lacksSecret = regexp.MustCompile(`^(DMS_GEHEIMNIS is not set|the signature does not match)`)

func (*standard) Deliver(ctx context.Context, d Delivery) outbound.Outcome {
	outcome := d.Client.Do(ctx, d.signedPost())
	switch {
	case outcome.Cause.Key == outbound.NoReply:
		outcome.Cause = i18n.M("nodered.no_reply", outcome.Cause.Args...)
	case outcome.Status == http.StatusNotFound:
		outcome.Cause = i18n.M("nodered.wrong_path")
	case outcome.Status == http.StatusUnauthorized && lacksSecret.Match(outcome.Body):
		outcome.Cause = i18n.M("nodered.wrong_secret")
	}
	return outcome
}

// Handover is a Node-RED flow, with examples for other programs.
func (*standard) Handover(t Target) Handover {
	return Handover{
		ContentType: "application/json", FileName: "zaehlwerk-flow.json", Text: nodeRedFlow(t), Examples: examples,
	}
}
