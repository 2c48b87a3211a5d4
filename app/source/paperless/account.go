package paperless

import (
	"context"
	"encoding/json"
	"slices"
)

// Account is whose token it is. It is zero if the token may not ask.
type Account struct {
	ID        ID     `json:"id"`
	Name      string `json:"username"`
	Superuser bool   `json:"is_superuser"`
	// ReadOnly is true if it may change no document, whatever the documents themselves say.
	ReadOnly bool `json:"-"`
}

// account asks whose token it is. The profile would need no permission, but it has no id.
func (c client) account(ctx context.Context) (Account, error) {
	var settings struct {
		User        Account     `json:"user"`
		Permissions few[string] `json:"permissions"`
	}
	switch reply := c.get(ctx, "ui_settings", nil); {
	case forbidden(reply):
		return Account{}, nil
	case !reply.OK():
		return Account{}, diagnose(reply)
	case json.Unmarshal(reply.Body, &settings) != nil || settings.User.ID <= 0:
		return Account{}, errNotPaperless
	}
	account := settings.User
	account.Name = clip(account.Name)
	account.ReadOnly = !account.Superuser && !slices.Contains(settings.Permissions, "change_document")
	return account, nil
}
