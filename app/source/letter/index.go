package letter

import (
	"math/bits"
	"slices"
	"strings"
	"sync"

	"zaehlwerk/app/base/when"
)

// tree finds the vocabulary's entries for a word, a letter at a time.
type tree struct {
	// letters has a bit for each letter that leads on, and below has their trees in the same order.
	letters uint32
	below   []*tree
	// open is the cue of an entry with a star, which any further letters may follow.
	open    cue
	entries []entry
}

type entry struct {
	cue cue
	// rest are a phrase's further words.
	rest []string
}

// place returns a letter's bit, which is 0 for any other byte, and where its tree is or belongs.
func (t *tree) place(letter byte) (bit uint32, at int) {
	bit = 1 << (letter - 'a')
	return bit, bits.OnesCount32(t.letters & (bit - 1))
}

func (t *tree) child(letter byte) *tree {
	if bit, at := t.place(letter); t.letters&bit != 0 {
		return t.below[at]
	}
	return nil
}

func (t *tree) grow(path []byte) *tree {
	for _, letter := range path {
		if bit, at := t.place(letter); t.letters&bit == 0 {
			t.letters, t.below = t.letters|bit, slices.Insert(t.below, at, &tree{})
		}
		t = t.child(letter)
	}
	return t
}

// index holds the vocabulary by its words' beginnings, and backwards by their endings.
type index struct{ beginnings, endings tree }

var theIndex = sync.OnceValue(func() *index {
	withoutDots := strings.NewReplacer("ae", "a", "oe", "o", "ue", "u") // a scan often loses them
	var x index
	for c, list := range vocabulary {
		for spelling := range strings.FieldsSeq(list) {
			x.add(c, spelling)
			if plain := withoutDots.Replace(spelling); plain != spelling && len(plain) > len("wurden") {
				x.add(c, plain)
			}
		}
	}
	x.add(due, "fallig")
	return &x
})

func (x *index) add(c cue, spelling string) {
	if ending, ok := strings.CutPrefix(spelling, "*"); ok {
		backwards := []byte(ending)
		slices.Reverse(backwards)
		x.endings.grow(backwards).open |= c
	} else if beginning, ok := strings.CutSuffix(spelling, "*"); ok {
		x.beginnings.grow([]byte(beginning)).open |= c
	} else {
		words := strings.Split(spelling, "+")
		node := x.beginnings.grow([]byte(words[0]))
		node.entries = append(node.entries, entry{c, words[1:]})
	}
}

// cues returns the cues of each word. Every word of a phrase gives the phrase's.
func (x *index) cues(words when.Words) []cue {
	cues := make([]cue, len(words))
	for at := range words {
		if words[at].Kind != when.Letters {
			continue
		}
		starred, entries := x.find(words[at].Text)
		cues[at] |= starred
		for _, e := range entries {
			if e.goesOn(words[at+1:]) {
				for i := range len(e.rest) + 1 {
					cues[at+i] |= e.cue
				}
			}
		}
		switch c := cues[at]; {
		case c&muted != 0:
			cues[at] = 0
		case c&infinitive != 0 && !isVerb(words[at]) && (words[at].Text != "zu" || !isVerb(words.At(at+1))):
			cues[at] &^= infinitive
		case c&otherTopic != 0: // a „Lieferfrist“ is no deadline
			cues[at] &^= limit
		}
	}
	return cues
}

// isVerb tells „zu räumen“ and „abzugeben“ from „zu Ihrem“, „zu den“ and „Abzug“.
func isVerb(word when.Word) bool {
	return !word.Capital && len(word.Text) > len("einen") && strings.HasSuffix(word.Text, "n")
}

func (x *index) find(word string) (starred cue, entries []entry) {
	for i, node := len(word)-1, &x.endings; i >= 0; i-- {
		if node = node.child(word[i]); node == nil {
			break
		}
		starred |= node.open
	}
	node := &x.beginnings
	for i := range len(word) {
		if node = node.child(word[i]); node == nil {
			return starred, nil
		}
		starred |= node.open
	}
	return starred, node.entries
}

func (e entry) goesOn(words when.Words) bool {
	for i, text := range e.rest {
		if i >= len(words) || words[i].Text != text {
			return false
		}
	}
	return true
}
