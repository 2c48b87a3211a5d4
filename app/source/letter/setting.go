package letter

import "zaehlwerk/app/base/when"

// setting is the cues around a time, which the rules ask about.
type setting struct {
	form                                    form
	lead, earlier, clause, sentence, letter cue
}

// inSetting gathers the cues around a time.
func (l *letter) inSetting(m mention) deadline {
	if m.heading >= 0 {
		return deadline{mention: m, setting: l.tableSetting(m), lead: m.from, sentence: m.span}
	}
	d := deadline{mention: m, lead: m.from, sentence: l.sentence(m.span)}
	at := l.skipBack(m.from)
	lead := l.in(span{max(at+1, d.sentence.from), m.from}) & (on | within)
	if at >= d.sentence.from && l.gives(at, leads|on|due|limit) {
		d.lead, lead = at, lead|l.cues[at]&(leads|on|due|limit)
	}
	if d.lead == m.from && l.gives(m.from-1, on) && m.from > d.sentence.from {
		d.lead--
	}
	clause := l.clauseOf(d)
	d.setting = setting{
		form: m.form, lead: lead,
		earlier: l.in(span{clause.from, m.from}), clause: l.in(clause), sentence: l.in(d.sentence),
	}
	if l.isListed(m) || l.opensWithTask(m, clause) || !l.prose(clause) { // „Letzte Rate bis“
		d.setting.clause |= addressed
	}
	if m.form == date {
		d.setting.lead = l.leadOfDate(d)
	}
	return d
}

// tableSetting takes a date's cues from its column's heading, and a few from its row.
func (l *letter) tableSetting(m mention) setting {
	heading, row := l.in(l.headingWords(m.heading))|addressed, l.line(m.from)
	beside := l.in(row) & (discount | net | partly | never)
	if heading&net == 0 && l.has(row, "%") { // a rate below the heading „Skonto“
		beside |= l.in(l.line(m.heading)) & discount
	}
	switch {
	case l.words.At(m.heading+1).Text == "wann": // „Bis wann?“ beside a column of things to do
		beside |= l.in(row) & (doing | payment)
	case beside&(discount|net) != 0 && heading&(ownDate|billDate) == 0: // „ohne Abzug“ beside a „Termin“
		heading |= by
	}
	return setting{form: date, lead: heading, clause: heading | beside, sentence: heading | beside}
}

// clauseOf returns the part of its sentence that says what a time is for.
func (l *letter) clauseOf(d deadline) span {
	clause := l.clause(span{d.lead, d.to}, d.sentence)
	afterWeekday := l.in(span{d.lead, d.from})&weekday != 0 && l.words[d.from].Kind == when.Digits
	if afterWeekday && clause.to == d.to && clause.to < d.sentence.to {
		clause = l.clause(span{d.lead, d.to + 1}, d.sentence) // „bis Freitag, den 9.6., im Büro abzugeben“
	}
	if l.isListed(d.mention) {
		clause.from = max(clause.from, l.line(d.from).from)
	}
	return clause
}

// opensWithTask reports whether a time follows a command or a label that says what to do,
// as in "Return the form by" and "Terms: payment within".
func (l *letter) opensWithTask(m mention, clause span) bool {
	for at := clause.from; at < m.from; at++ {
		if (at == clause.from || l.words[at-1].Text == ":") && l.gives(at, doing|payment) {
			return true
		}
	}
	return false
}

// isListed reports whether a time ends a line of a list, such as „1. Rate bis 31.1.“ below a colon.
func (l *letter) isListed(m mention) bool {
	line := l.line(m.from)
	above, first := l.words.At(line.from-1), l.words[line.from]
	return line.to == m.to && (above.Text == ":" || above.Kind == when.Digits) &&
		(first.Capital || first.Kind != when.Letters) && l.in(line)&(doing|payment) != 0 && l.in(line)&ownVerb == 0
}

// leadOfDate corrects the lead where it only seems to be a deadline's.
func (l *letter) leadOfDate(d deadline) cue {
	before := d.from - 1
	if l.words.At(before).Text == "," && l.gives(before-1, weekday) {
		before -= 2
	}
	lead, last := d.setting.lead&^within, l.words.At(before).Text
	switch {
	case lead&by != 0 && l.gives(d.lead-1, otherTopic) && !l.words[d.lead-1].Capital: // „gültig bis“
		return 0
	case lead&by != 0 && l.gives(d.lead-1, otherTopic) && l.line(d.lead) == span{d.lead - 1, d.to}: // „Garantie bis“
		return 0
	case lead&limit != 0 && last == "zum": // „mit einer Frist zum 31.12.“ names the contract's end
		return 0
	case lead&on != 0 && last != "zum" && d.setting.clause&limit != 0: // „Die Frist endet am“
		return lead | limit
	case lead == 0 && last == ":" && !l.gives(before-1, otherDate|billDate|ownDate):
		return d.setting.earlier & (due | limit) // „Frist für Ihre Antwort:“
	case lead == 0 && (last == "is" || last == "der" && d.setting.earlier&ownVerb != 0):
		return d.setting.earlier & limit // "The deadline for your reply is"
	}
	return lead
}
