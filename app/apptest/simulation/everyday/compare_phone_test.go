package everyday_test

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
)

// The people's phones speak English, and the groups' German.
var (
	newsPhrases = []*regexp.Regexp{
		regexp.MustCompile(`(\d+) (?:new document|neues? Dokument)`),
		regexp.MustCompile(`(\d+) (?:new to-do|neue Aufgabe)`),
		regexp.MustCompile(`(\d+) (?:newly upcoming deadline|neu anstehende Frist)`),
		regexp.MustCompile(`(\d+) (?:newly overdue deadline|neue überfällige Frist)`),
	}
	restPhrase = regexp.MustCompile(`(\d+) (?:reminder|Erinnerung)`)
	// onlyTotals is the first message after a restore, if there is no news.
	onlyTotals = regexp.MustCompile(`^(?:You have|Du hast)`)
)

func numberIn(text string, phrase *regexp.Regexp) (sum int) {
	for _, match := range phrase.FindAllStringSubmatch(text, -1) {
		n, _ := strconv.Atoi(match[1])
		sum += n
	}
	return sum
}

// comparePhone compares all that a phone has heard since the last time, in however many messages.
func (h *household) comparePhone(i int) {
	handset, text := &h.handsets[i], ""
	for _, arrival := range handset.Take() {
		handset.rang = append(handset.rang, arrival.At)
		if message := handset.text(arrival); !onlyTotals.MatchString(message) {
			text += message + " "
		}
	}
	want := h.tell(i, h.timeOfDay())
	what := fmt.Sprintf("the phone %+v of %v hears %q", phones[i], phones[i].owner, text)
	if phones[i].isDevice {
		h.compareNamed(phones[i].owner, what, text, want)
		return
	}
	var got numbers
	for number, phrase := range newsPhrases {
		got[number] = numberIn(text, phrase)
	}
	isRight := want.news.over(got) == numbers{} && got.over(want.news.plus(numbers{want.goneFiles})) == numbers{}
	rests := numberIn(text, restPhrase)
	if !isRight || rests < want.rests || rests > want.rests+len(want.lateRests) || aTitle.MatchString(text) {
		h.t.Fatalf("%s, want %+v", what, want)
	}
	h.note(heardNews, got != numbers{})
	h.note(heardLater, got != numbers{} && phones[i].sleeps && h.timeOfDay() < morning)
	h.note(heardRest, want.rests > 0)
}

// compareNamed checks a device. It names up to three things, by the titles of its owner's list.
func (h *household) compareNamed(owner account, what, text string, want telling) {
	var may, must []string
	shown := h.shown(owner)
	for t := range want.things {
		for _, i := range shown[t] {
			may = append(may, i.title)
		}
		// A source without titles may have been the first to bring it.
		if !slices.ContainsFunc(shown[t], func(i item) bool { return i.title == "" }) {
			must = append(must, shown[t][0].title)
		}
	}
	for _, t := range want.lateRests {
		may = append(may, shown[t][0].title)
	}
	named := aTitle.FindAllString(text, -1)
	namesAnother := slices.ContainsFunc(named, func(title string) bool { return !slices.Contains(may, title) })
	isNeedless := text != "" && len(want.things)+len(want.lateRests) == 0
	if namesAnother || isNeedless || len(named) < min(len(must), 3) || text == "" && len(want.things) > 0 {
		h.t.Fatalf("%s, want %v of %+v", what, must, want)
	}
	h.note(namedOnDevice, len(named) > 0)
}
