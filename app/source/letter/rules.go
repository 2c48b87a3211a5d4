package letter

// A rule says what a time in a letter means. It applies if all that it asks for is so.
type rule struct {
	// forms are the forms of time that it is about.
	forms form
	// lead is a cue of the word that leads to the time, or of its column's heading.
	lead cue
	// clause and also are each a cue of the time's clause.
	clause, also cue
	// earlier is a cue of the clause's words before the time.
	earlier cue
	// sentence is a cue of its whole sentence.
	sentence cue
	// unless are cues that the clause must not have.
	unless cue

	verdict verdict
}

type verdict int

const (
	noDeadline verdict = iota
	isDeadline
	// A time that is unclear is never suggested, and neither is any later one.
	unclear
)

const (
	anyForm = date | period | immediately
	doing   = pay | act
	leads   = by | within
)

// rules are tried from the top, and the first that applies decides. If none
// does, the time is no deadline. Cues joined by | mean any one of them.
var rules = []rule{
	// „Gutschein bis 31.1. einlösen“, „Zahlungen bis 3.1. sind berücksichtigt“
	{forms: anyForm, clause: never},
	// „Wir werden uns bis 31.1. melden“
	{forms: anyForm, earlier: writerActs, unless: may},
	// „Die Überweisung erfolgt bis 31.1.“, „Darüber wird binnen drei Monaten entschieden“
	{forms: anyForm, clause: happens, unless: request | may | due | limit | unsure | denied},
	// „Die nächste Impfung ist am 31.1. fällig“
	{forms: anyForm, clause: due, also: upkeep, unless: pay | payment},
	// „Die Rechnung war am 15.12. fällig“
	{forms: anyForm, clause: past, unless: request},
	// „Schäden sind innerhalb einer Woche zu melden“, „Kündigungsfrist: 3 Monate“
	{forms: period | immediately, sentence: someday, unless: due | pay | payment},

	// „zahlbar bis 31.1.“, „Zahlungsziel: 14 Tage“, „Anmeldeschluss: 31.1.“
	{forms: anyForm, lead: due, unless: otherTopic, verdict: isDeadline},
	{forms: date | period, lead: limit, verdict: isDeadline},
	// „Der Beitrag für diesen Zeitraum ist am 31.1. fällig“
	{forms: anyForm, clause: due, also: payment, lead: leads | on | due, verdict: isDeadline},
	// „Bitte zahlen Sie die Lieferung bis zum 31.1.“
	{forms: date | period, lead: leads, clause: request | may, also: doing, verdict: isDeadline},
	// „Die Frist läuft bis zum 31.1.“
	{forms: date | period, lead: leads, clause: limit, verdict: isDeadline},
	// „Das Angebot gilt bis 31.1.“, „Lieferung innerhalb von 3 Tagen“
	{forms: anyForm, clause: otherTopic, unless: limit},

	// „ist am 31.1. fällig“, „ist zum 31.1. zu zahlen“
	{forms: date, lead: on, clause: due | pay, verdict: isDeadline},
	// „Einspruch ist binnen eines Monats einzulegen“, „bis 31.1. ohne Abzug“
	{forms: date | period, lead: leads, clause: doing | due | net, verdict: isDeadline},
	// „Zahlung bis 31.1.“, but not „Der Beitrag bleibt bis 31.12. gleich“
	{forms: date | period, lead: leads, clause: payment | discount, unless: ownVerb, verdict: isDeadline},
	// „Der Garten ist bis 31.1. zu räumen“
	{forms: date | period, lead: leads, clause: infinitive, also: ownVerb, verdict: isDeadline},
	// „Bitte führen Sie das Fahrzeug bis 31.1. vor“
	{forms: date | period, lead: leads, clause: request, unless: denied, verdict: isDeadline},
	// „Bitte zahlen Sie, was offen ist, bis zum 31.1.“
	{forms: date | period, lead: leads, sentence: doing | due, unless: ownVerb, verdict: isDeadline},
	{forms: date | period, lead: leads, sentence: request, unless: ownVerb | may, verdict: isDeadline},
	// „30 Tage netto“, „ist 14 Tage nach Erhalt fällig“, „Die Einspruchsfrist beträgt einen Monat“
	{forms: period, clause: due | net | discount | limit, verdict: isDeadline},
	// „sofort fällig“, „Bitte überweisen Sie umgehend“
	{forms: immediately, clause: due | pay, verdict: isDeadline},

	// „Er ist binnen eines Monats zu begründen“, „Abschnitt bis 31.1. ins Sekretariat“
	{forms: period, lead: leads, verdict: unclear},
	{forms: date, lead: by, unless: ownVerb, verdict: unclear},
}

// setting is the cues around a time.
type setting struct {
	form                            form
	lead, earlier, clause, sentence cue
}

func (r rule) applies(s setting) bool {
	has := func(found, wanted cue) bool { return wanted == 0 || found&wanted != 0 }
	return r.forms&s.form != 0 && has(s.lead, r.lead) && has(s.clause, r.clause) && has(s.clause, r.also) &&
		has(s.earlier, r.earlier) && has(s.sentence, r.sentence) && s.clause&r.unless == 0
}

func (s setting) verdict() verdict {
	for _, r := range rules {
		if r.applies(s) {
			return r.verdict
		}
	}
	return noDeadline
}
