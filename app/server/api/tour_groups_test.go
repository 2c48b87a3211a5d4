package api_test

func (t tour) groups() {
	id := t.call(201, "POST werkbank/gruppen", `{"name":"Haushalt","mitglieder":["anna"]}`).Get("id")
	t.call(200, "PATCH werkbank/gruppen/"+id, `{"name":"Familie"}`)
	t.call(200, "GET werkbank/gruppen", "")
	t.call(200, "PATCH ich/gruppen/"+id, `{"mitzaehlen":true}`)
	t.call(200, "GET ich/gruppen", "")
	t.call(204, "DELETE werkbank/gruppen/"+id, "")
}
