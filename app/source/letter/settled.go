package letter

import (
	"slices"

	"zaehlwerk/app/base/when"
)

// withoutSettled drops the deadlines for paying what is paid, will be debited, is a credit, or is only offered.
func (l *letter) withoutSettled(found []deadline) []deadline {
	if len(found) == 0 {
		return nil
	}
	whole, instalments := l.settled()
	first := slices.IndexFunc(l.cues, func(c cue) bool { return c&(offer|bill) != 0 })
	offered := l.gives(first, offer) && l.in(span{first, first + 3})&bill == 0 // not „Lieferschein/Rechnung“
	return slices.DeleteFunc(found, func(d deadline) bool {
		cues := d.setting.sentence
		asks := d.setting.clause&request != 0 || cues&request != 0 && cues&past == 0 // not „wir hatten Sie gebeten“
		switch {
		case !d.isForPaying():
			return false
		case asks && d.setting.clause&pay != 0 && cues&debited == 0: // „Bitte überweisen Sie“
			return false
		}
		return whole || instalments && cues&partly != 0 || offered && d.form != date
	})
}

// settled reports whether the letter says that nothing needs paying: of the whole, or of its instalments.
func (l *letter) settled() (whole, instalments bool) {
	for at := range l.cues {
		if l.gives(at, rest) && l.isZero(at+1) {
			return true, true
		}
	}
	for at := 0; at < len(l.cues); at++ {
		if !l.gives(at, debited|paid) {
			continue
		}
		sentence := l.sentence(span{at, at + 1})
		cues := l.in(sentence)
		switch debit := cues&debited != 0; {
		case l.isInDoubt(at, sentence):
		case !debit && (cues&(by|pay) != 0 && cues&(writer|writerActs) == 0 || l.isSum(at, sentence)):
		case cues&partly != 0:
			instalments = instalments || debit
		default:
			return true, true
		}
		at = sentence.to - 1
	}
	return false, instalments
}

// isInDoubt reports whether a debit or a payment is only possible, is denied, or has failed.
func (l *letter) isInDoubt(at int, sentence span) bool {
	clause := l.clause(span{at, at + 1}, sentence)
	for i := clause.from; i < clause.to; i++ {
		if l.gives(i, denied) && !l.gives(i, debited) { // the „nicht“ of „bitte nicht überweisen“ casts no doubt
			return true
		}
	}
	isNoun := l.words[at].Capital || l.words[at].Text == "direct"
	for i := max(at-4, sentence.from); i < min(at+3, sentence.to); i++ {
		if isNoun && (l.words[i].Text == "oder" || l.words[i].Text == "or") {
			return true // „per Überweisung oder Lastschrift“
		}
	}
	return l.in(sentence)&unsure != 0 || l.words[sentence.from].Text == "bei" || l.words[sentence.to-1].Text == "?"
}

// isZero reports whether the amount 0,00 follows, perhaps behind a colon and a currency.
func (l *letter) isZero(at int) bool {
	for skipped := 0; skipped < 2 && (l.words.At(at).Kind == when.Mark || l.words.At(at).Text == "eur"); skipped++ {
		at++
	}
	return l.words.At(at).Text == "0" && l.words.At(at+2).Text == "00"
}

// isSum reports whether a word labels an amount, as in „Bereits bezahlt 50,00“, which may leave a rest to pay.
func (l *letter) isSum(at int, sentence span) bool {
	if isRow := l.words[l.line(at).from].Kind == when.Digits; !isRow && l.prose(sentence) {
		return false
	}
	for ; at+2 < sentence.to; at++ {
		cents := l.words[at+2]
		if l.words[at].Kind == when.Digits && l.words[at+1].Gap == when.Glued && cents.Kind == when.Digits &&
			len(cents.Text) == 2 && l.words.At(at+3).Text != "." && l.words.At(at-1).Text != "." {
			return true
		}
	}
	return false
}
