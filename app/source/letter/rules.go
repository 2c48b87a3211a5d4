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

	deadline bool
}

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
	{forms: anyForm, earlier: writerActs},
	// „Die Rechnung war am 15.12. fällig“
	{forms: anyForm, clause: past, unless: request},
	// „Schäden sind innerhalb einer Woche zu melden“, „Kündigungsfrist: 3 Monate“
	{forms: period | immediately, sentence: someday, unless: due | pay | payment},

	// „zahlbar bis 31.1.“, „Zahlungsziel: 14 Tage“, „Anmeldeschluss: 31.1.“
	{forms: anyForm, lead: due, unless: otherTopic, deadline: true},
	{forms: date | period, lead: limit, deadline: true},
	// „Der Beitrag für diesen Zeitraum ist am 31.1. fällig“
	{forms: anyForm, clause: due, also: payment, lead: leads | on | due, deadline: true},
	// „Bitte zahlen Sie die Lieferung bis zum 31.1.“
	{forms: date | period, lead: leads, clause: request, also: doing, deadline: true},
	// „Die Frist läuft bis zum 31.1.“
	{forms: date | period, lead: leads, clause: limit, deadline: true},
	// „Das Angebot gilt bis 31.1.“, „Lieferung innerhalb von 3 Tagen“
	{forms: anyForm, clause: otherTopic, unless: limit},

	// „ist am 31.1. fällig“, „ist zum 31.1. zu zahlen“
	{forms: date, lead: on, clause: due | pay, deadline: true},
	// „Einspruch ist binnen eines Monats einzulegen“, „bis 31.1. ohne Abzug“
	{forms: date | period, lead: leads, clause: doing | due | net, deadline: true},
	// „Zahlung bis 31.1.“, but not „Der Beitrag bleibt bis 31.12. gleich“
	{forms: date | period, lead: leads, clause: payment | discount, unless: ownVerb, deadline: true},
	// „Bitte zahlen Sie, was offen ist, bis zum 31.1.“
	{forms: date | period, lead: leads, sentence: doing | due, unless: ownVerb, deadline: true},
	// „30 Tage netto“, „ist 14 Tage nach Erhalt fällig“, „Die Einspruchsfrist beträgt einen Monat“
	{forms: period, clause: due | net | discount | limit, deadline: true},
	// „sofort fällig“, „Bitte überweisen Sie umgehend“
	{forms: immediately, clause: due | pay, deadline: true},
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

func (s setting) isDeadline() bool {
	for _, r := range rules {
		if r.applies(s) {
			return r.deadline
		}
	}
	return false
}
