package api_test

func (t tour) numbers() {
	t.call(200, "GET ich", "")
	t.call(304, "GET ich/zaehler", "", "If-None-Match", t.call(200, "GET ich/zaehler", "").Header.Get("ETag"))
	t.call(200, "PUT ich/zahlen/x", `{"neuePost":1}`)
	t.call(200, "PATCH ich/zahlen/x", `{"anstehend":1}`)
	t.call(422, "PATCH ich/zahlen/x", `{"anstehend":-1}`)
	t.call(200, "GET ich/quellen", "")
	t.call(204, "DELETE ich/zahlen/x", "")
	t.call(200, "GET ich/eintraege", "")
	t.call(200, "GET ich/zustand", "")
	t.call(200, "GET werkbank/zustand", "")
	t.call(201, "POST ich/eintraege", `{"art":"post","titel":"Brief"}`)
	t.call(201, "PUT ich/eintraege/a", `{"art":"frist","titel":"Steuer","faellig":"2027-01-31"}`)
	t.call(200, "PUT ich/eintraege/a", `{"art":"aufgabe","titel":"Steuer","faellig":null}`)
	t.call(200, "GET ich/posten", "")
	t.call(200, "PATCH ich/posten/e2", `{"erledigt":true}`)
	t.call(200, "PATCH ich/posten/e2", `{"erledigt":false}`)
	t.call(200, "PATCH ich/eintraege/a", `{"erledigt":true}`)
	t.call(200, "GET ich/eintraege/a", "")
	t.call(200, "GET ich/eintraege", "")
	t.call(204, "DELETE ich/eintraege/a", "")
	t.call(404, "GET ich/eintraege/a", "")
	t.sharedRepeat()
	t.call(201, "POST ich/eintraege", `{"zeile":"Kfz-Steuer 31.1. jährlich","notiz":"128 €"}`)
	const table = "Titel;Fällig;Betrag\nKfz-Steuer;31.1.2027;128 €\nHausrat;30.9.2027;89 €"
	t.call(200, "POST ich/eintraege/import?probe=true", table)
	t.call(201, "POST ich/eintraege/import", table)
	t.call(422, "POST ich/eintraege/import", "Titel;Fällig\nHausrat;31.9.2027")
}

func (t tour) sharedRepeat() {
	group := t.call(201, "POST werkbank/gruppen", `{"name":"Haushalt","mitglieder":["anna"]}`).Get("id")
	t.call(201, "PUT ich/eintraege/miete", `{"art":"aufgabe","titel":"Miete","faellig":"31.1.2027","vorlauf":30,`+
		`"wiederholung":{"alle":1,"einheit":"monat"},"gruppe":"`+group+`"}`)
	t.call(200, "PUT ich/zahlen/x", `{"anstehend":2}`)
	item := "PATCH ich/posten/" + t.call(200, "GET ich/posten?zahl=anstehend", "").Get("0.id")
	t.call(200, item, `{"faellig":"2027-01-11"}`)
	t.call(422, item, `{"gelesen":true}`)
	t.call(409, item, `{"erledigt":false}`)
	t.call(200, item, `{"erledigt":true}`)
	t.call(404, "PATCH ich/posten/e99", `{"erledigt":true}`)
	t.call(200, item, `{"rueckgaengig":true}`)
	t.call(200, "GET ich/verlauf", "")
	t.call(200, "GET ich/eintraege?gruppe="+group, "")
}
