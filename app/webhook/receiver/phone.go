package receiver

import "zaehlwerk/app/reminder"

// phone is what the settings of every kind with the trait Phone have.
type phone struct{ reminder.Wishes }

func (p *phone) wishes() reminder.Wishes { return p.Wishes }

// WishesOf returns what a phone is to be told, and false for any other kind.
func WishesOf(kind Kind) (reminder.Wishes, bool) {
	phone, ok := kind.(interface{ wishes() reminder.Wishes })
	if !ok {
		return reminder.Wishes{}, false
	}
	return phone.wishes(), true
}

// Phones are the names of the kinds that have the trait Phone.
var Phones = func() (phones []string) {
	for _, kind := range Kinds {
		if traits := kind.Traits(); traits.Phone {
			phones = append(phones, traits.Name)
		}
	}
	return phones
}()

// KindOf returns the "art" of the message that carries a speech.
func KindOf(speech reminder.Speech) MessageKind {
	switch {
	case len(speech.Notices) > 0:
		return Notice
	case !speech.Summary.IsEmpty():
		return Summary
	}
	return Changed
}

func speechOf(message Message) reminder.Speech {
	speech := message.Speech
	speech.Totals = message.Counters.Numbers // all that a probe has to say
	return speech
}

// Sent is what the history shows of a delivery: the words for a phone, and the message for any other kind.
func Sent(kind Kind, d Delivery) string {
	if kind.Traits().Phone {
		return speechOf(d.Message).In(d.Language)
	}
	return d.Message.Body
}

// heading stands above a phone's message.
func (d Delivery) heading() string {
	switch d.Message.Kind {
	case Probe:
		return d.say("reminder.probe_heading")
	case Summary:
		return d.say("reminder.summary_heading")
	default:
		return "Zählwerk"
	}
}
