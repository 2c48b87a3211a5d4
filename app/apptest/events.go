package apptest

import (
	"fmt"
	"net/http"

	"zaehlwerk/app/config"
	"zaehlwerk/app/transport/signature"
)

// EventsAtHome lets event webhooks reach a [Receiver], which speaks http on a private address.
func EventsAtHome(flags *config.Flags) {
	flags.WebhookAllowHTTP, flags.WebhookAllowedPrivateNetworks = "true", "192.168.0.0/16"
}

// EventWebhook adds an event webhook for one type of event.
func (c *Client) EventWebhook(url, eventType string) Hook {
	c.World.T.Helper()
	return c.EventWebhookFrom(fmt.Sprintf(`{"url":%q,"ereignisse":[%q]}`, url, eventType))
}

// EventWebhookFrom is EventWebhook for a whole JSON body. The hook's Path is below "werkbank/".
func (c *Client) EventWebhookFrom(body string) Hook {
	c.World.T.Helper()
	created := c.Do("POST werkbank/ereignis-webhooks", body).Want(http.StatusCreated)
	return Hook{
		ID: created.Get("id"), Path: "werkbank/ereignis-webhooks/" + created.Get("id"),
		Secret: signature.Secret(created.Get("geheimnis")),
	}
}

// Publish publishes an event, lets it go out, and returns its id.
func (c *Client) Publish(eventType, data string) string {
	c.World.T.Helper()
	accepted := c.Do("POST ereignisse", fmt.Sprintf(`{"type":%q,"data":%s}`, eventType, data)).Want(http.StatusAccepted)
	c.World.Sleep(0)
	return accepted.Get("id")
}
