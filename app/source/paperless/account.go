package paperless

import (
	"context"
	"encoding/json"
	"slices"
)

// Account is whose token it is. It is zero if the token may not ask.
type Account struct {
	ID          ID     `json:"id"`
	Name        string `json:"username"`
	Superuser   bool   `json:"is_superuser"`
	permissions []string
}

// Lacks reports whether the account is known to lack a permission.
func (a Account) Lacks(permission string) bool {
	return a.ID != 0 && !a.Superuser && !slices.Contains(a.permissions, permission)
}

// ReadOnly reports whether it may change no document, whatever the documents themselves say.
func (a Account) ReadOnly() bool { return a.Lacks("change_document") }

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
	account.permissions = settings.Permissions
	return account, nil
}
