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
	// sentence is a cue of its whole sentence, and letter one of anywhere in the letter.
	sentence, letter cue
	// unless are cues that the clause must not have, and nowhere those that the sentence must not.
	unless, nowhere cue

	is verdict
}

type verdict int

const (
	noDeadline verdict = iota
	aDeadline
	// A time that is unclear is never suggested, and neither is any later one.
	unclear
)

const (
	anyForm  = date | period | immediately
	timed    = date | period
	obliging = request | may | due | limit
	toReader = addressed | asks | may | due | limit | receives | happens
	doing    = pay | act
	leads    = by | within
)

// rules are tried from the top, and the first that applies decides. If none
// does, the time is no deadline. Cues joined by | mean any one of them.
var rules = []rule{
	// What is no deadline, whatever else stands there.

	// „Gutschein bis 31.1. einlösen“, „Zahlungen bis 3.1. sind berücksichtigt“
	{forms: anyForm, clause: never},
	// „Sie erhalten bis 31.1. Antwort“
	{forms: anyForm, earlier: writerActs, unless: may | limit},
	// „Die Überweisung erfolgt bis 31.1.“, „Darüber wird binnen drei Monaten entschieden“
	{forms: anyForm, clause: happens, unless: obliging | unsure | denied},
	// „Die nächste Impfung ist am 31.1. fällig“
	{forms: anyForm, clause: due, also: upkeep, unless: pay | payment},
	// „Fälligkeit: 31.1.“ of a fixed deposit
	{forms: anyForm, clause: due, letter: savings, unless: pay | request},
	// „Überweisung zum 31.1.“ on a payslip
	{forms: anyForm, clause: pay | payment, letter: savings, unless: obliging | infinitive},
	// „Die Rechnung war am 15.12. fällig“
	{forms: anyForm, clause: past, unless: request | remedy},
	// „Schäden sind innerhalb einer Woche zu melden“, „Kündigungsfrist: 3 Monate“
	{forms: period | immediately, sentence: someday, unless: due | pay | payment | remedy},
	// „Über die Kaution rechne ich bis 31.1. ab“
	{forms: anyForm, earlier: writer, unless: obliging | unsure | denied | discount | forWriter},
	// „Wir sind verpflichtet, das bis 31.1. zu melden“, „Wir haben die Gegenseite aufgefordert, bis 31.1. zu zahlen“
	{forms: timed, lead: leads, sentence: undertaken, nowhere: toReader, is: unclear},

	// What is a deadline, even beside another topic.

	// „zahlbar bis 31.1.“, „Zahlungsziel: 14 Tage“, „Anmeldeschluss: 31.1.“
	{forms: anyForm, lead: due, unless: otherTopic, is: aDeadline},
	{forms: timed, lead: limit, is: aDeadline},
	// „Der Beitrag für diesen Zeitraum ist am 31.1. fällig“
	{forms: anyForm, lead: leads | on | due, clause: due, also: payment, is: aDeadline},
	// „Bitte zahlen Sie die Lieferung bis 31.1.“, „Die Gebühr für diesen Zeitraum ist bis 31.1. zu zahlen“
	{forms: timed, lead: leads, clause: request | may | infinitive, also: doing, is: aDeadline},
	{forms: date, lead: on, clause: pay, also: infinitive, is: aDeadline},
	// „Die Frist läuft bis 31.1.“, „Einspruch binnen eines Monats“
	{forms: timed, lead: leads, clause: limit, is: aDeadline},
	{forms: timed, lead: leads, clause: remedy, also: addressed | unsure, is: aDeadline},
	// „Dafür haben wir uns den 31.1. vorgemerkt“
	{forms: date, clause: noted, also: forWriter | limit, is: aDeadline},

	// „Das Angebot gilt bis 31.1.“, „Lieferung innerhalb von 3 Tagen“
	{forms: anyForm, clause: otherTopic, unless: limit},

	// Each of the rest needs a sign that it is the reader who must act.

	// „ist am 31.1. fällig“, „bis 31.1. ohne Abzug“, „30 Tage netto“, „Die Frist beträgt einen Monat“
	{forms: date, lead: leads | on, clause: due | net, is: aDeadline},
	{forms: period, clause: due | net | discount | limit, is: aDeadline},
	// „Zahlung: 21 Tage nach Rechnungsdatum“
	{forms: period, clause: pay | payment, sentence: net | billDate, unless: ownVerb, is: aDeadline},
	// „Sie zahlen zum 31.1.“
	{forms: date, lead: on, clause: pay, also: request | addressed, is: aDeadline},
	// „Senden Sie den Bogen bis 31.1. zurück“, „Rückmeldung bis 31.1.“
	{forms: timed, lead: leads, clause: doing, also: addressed | unsure | denied, is: aDeadline},
	// „Zahlung bis 31.1.“, „Geht der Betrag nicht bis 31.1. ein“, but not „Ihr Beitrag bleibt bis 31.12. gleich“
	{forms: timed, lead: leads, clause: payment, also: addressed | unsure | denied, unless: ownVerb, is: aDeadline},
	{forms: timed, lead: leads, clause: discount, unless: ownVerb, is: aDeadline},
	// „Der Garten ist bis 31.1. zu räumen“
	{forms: timed, lead: leads, clause: infinitive, also: ownVerb, is: aDeadline},
	// „Wir geben Ihnen Gelegenheit, die Hecke bis 31.1. zu schneiden“
	{forms: timed, lead: leads, clause: infinitive, sentence: chance, is: aDeadline},
	// „Dafür haben Sie bis 31.1. Zeit“
	{forms: timed, lead: leads, clause: leeway, also: within, is: aDeadline},
	// „Bitte führen Sie das Fahrzeug bis 31.1. vor“
	{forms: timed, lead: leads, clause: request, unless: denied, is: aDeadline},
	// „Wir bitten Sie, die Hecke bis 31.1. zu schneiden“
	{forms: timed, lead: leads, sentence: request | due, unless: ownVerb | may, is: aDeadline},
	// „Sie können binnen eines Monats, nachdem er bekannt gegeben ist, Einspruch einlegen“
	{forms: timed, lead: leads, clause: addressed | may, sentence: doing, unless: ownVerb, is: aDeadline},
	// „sofort fällig“, „Bitte überweisen Sie umgehend“
	{forms: immediately, clause: due, is: aDeadline},
	{forms: immediately, clause: pay, also: request | infinitive | addressed, is: aDeadline},

	// „Alles Weitere binnen einer Woche“, „Turnbeutel bis 31.1. ins Sekretariat“
	{forms: period, lead: leads, is: unclear},
	{forms: date, lead: by, unless: ownVerb, is: unclear},
	{forms: date, lead: by, clause: doing, is: unclear},
}

func (r rule) applies(s setting) bool {
	has := func(found, wanted cue) bool { return wanted == 0 || found&wanted != 0 }
	return r.forms&s.form != 0 && has(s.lead, r.lead) && has(s.clause, r.clause) && has(s.clause, r.also) &&
		has(s.earlier, r.earlier) && has(s.sentence, r.sentence) && has(s.letter, r.letter) &&
		s.clause&r.unless == 0 && s.sentence&r.nowhere == 0
}

func (s setting) verdict() verdict {
	for _, r := range rules {
		if r.applies(s) {
			return r.is
		}
	}
	return noDeadline
}
