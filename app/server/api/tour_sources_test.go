package api_test

import (
	"fmt"
	"strings"
)

func (t tour) sources() {
	folder := t.World.T.TempDir()
	created := t.call(201, "POST ich/quellen", fmt.Sprintf(`{"art":"ordner","name":"Scanner","pfad":%q}`, folder))
	source, poke := "ich/quellen/"+created.Get("id"), strings.TrimPrefix(created.Get("anstossUrl"), t.World.Base)
	t.call(200, "GET "+source, "")
	t.call(200, "PATCH "+source, `{"name":"Flur"}`)
	t.call(202, "GET "+poke, "")
	t.call(202, "POST "+poke, "")
	t.call(200, "GET werkbank/quellen", "")
	t.call(200, "PUT werkbank/quellen", `[]`)
	t.call(200, "GET ich/quellen", "")
	t.call(204, "DELETE "+source, "")
}
