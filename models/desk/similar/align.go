package similar

import (
	"math/bits"
	"strings"
	"unicode/utf8"
)

// wordSet has one bit for each place in a list of words.
type wordSet uint64

func (s wordSet) has(i int) bool { return s>>i&1 != 0 }
func (s wordSet) size() int      { return bits.OnesCount64(uint64(s)) }

// side is one of two lists of words that are being aligned.
type side struct {
	words []string
	found wordSet // those that have a counterpart in the other list
}

func (s *side) missing() int { return len(s.words) - s.found.size() }

// align finds each word's counterpart in the other list, in any order, among the words that are equal
// or were split or joined.
func align(a, b []string) (left, right side) {
	left, right = side{words: a}, side{words: b}
	pairWords(&left, &right, func(x, y string) bool { return x == y })
	pairJoined(&left, &right)
	pairJoined(&right, &left)
	return left, right
}

// alignLoosely goes on from align, with the words that alike accepts.
func alignLoosely(left, right *side, alike func(x, y string) bool) {
	pairWords(left, right, alike)
	pairMistypedJoined(left, right)
	pairMistypedJoined(right, left)
}

// pairWords gives each word at most one counterpart.
func pairWords(a, b *side, alike func(x, y string) bool) {
	for i, x := range a.words {
		for j, y := range b.words {
			if !a.found.has(i) && !b.found.has(j) && alike(x, y) {
				a.found |= 1 << i
				b.found |= 1 << j
			}
		}
	}
}

// pairJoined finds the words of one side that the other wrote as two or three.
func pairJoined(whole, split *side) {
	for i, word := range whole.words {
		for first := 0; first < len(split.words) && !whole.found.has(i) && classOfWord(word) != digits; first++ {
			rest, parts := word, wordSet(0)
			for j := first; j < len(split.words) && !split.found.has(j) && strings.HasPrefix(rest, split.words[j]); j++ {
				rest, parts = rest[len(split.words[j]):], parts|1<<j
			}
			if rest == "" {
				whole.found |= 1 << i
				split.found |= parts
			}
		}
	}
}

// pairMistypedJoined finds the words of one side that the other wrote as two, with a slip besides.
func pairMistypedJoined(whole, split *side) {
	for i, word := range whole.words {
		for j := 1; j < len(split.words) && !whole.found.has(i); j++ {
			if !split.found.has(j-1) && !split.found.has(j) && mistyped(word, split.words[j-1]+split.words[j]) {
				whole.found |= 1 << i
				split.found |= 0b11 << (j - 1)
			}
		}
	}
}

// mistyped reports whether two words differ by a slip of the hand. Short words get less room, because
// one changed letter makes another word of them: Mary and Mark, Wang and Yang.
func mistyped(x, y string) bool {
	if classOfWord(x) != letters || classOfWord(y) != letters || max(length(x)-length(y), length(y)-length(x)) > 2 {
		return false
	}
	a, b := []rune(x), []rune(y)
	switch longest := max(len(a), len(b)); {
	case longest >= 9:
		return withinEdits(a, b, 2)
	case longest >= 5:
		return withinEdits(a, b, 1)
	case longest == 4:
		return withinEdits(a, b, 1) && (len(a) != len(b) || a[0]+a[1]+a[2]+a[3] == b[0]+b[1]+b[2]+b[3]) // a swap keeps the sum
	case longest == 3:
		return len(a) == len(b) && a[0] == b[0] && a[1] == b[2] && a[2] == b[1]
	}
	return false
}

// withinEdits reports whether so many edits turn a into b. An edit adds, drops or changes a letter, or
// swaps two neighbours. Trying each in turn is quick for the one or two edits that are ever allowed.
func withinEdits(a, b []rune, edits int) bool {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if len(a) == 0 || len(b) == 0 {
		return len(a)+len(b) <= edits
	}
	if edits == 0 || max(len(a)-len(b), len(b)-len(a)) > edits {
		return false
	}
	swapped := len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0]
	return withinEdits(a[1:], b[1:], edits-1) || withinEdits(a[1:], b, edits-1) || withinEdits(a, b[1:], edits-1) ||
		swapped && withinEdits(a[2:], b[2:], edits-1)
}

// shortened reports whether one word is the start of the other, as Chris is of Christopher. It must
// lack three letters or more, because Daniel is not short for Danielle.
func shortened(x, y string) bool {
	if len(x) > len(y) {
		x, y = y, x
	}
	return strings.HasPrefix(y, x) && classOfWord(x) == letters && length(x) >= 4 && length(y)-length(x) >= 3
}

func length(word string) int { return utf8.RuneCountInString(word) }
