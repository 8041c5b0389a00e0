package similar

import (
	"slices"
	"strings"
)

// compareAddresses forgives another house number or street only if the full names are alike.
func compareAddresses(a, b *address, sameName bool) Likeness {
	if a.contradicts(b) {
		return Unlike
	}
	otherHouse := !within(a.numbers, b.numbers) && !within(b.numbers, a.numbers)
	if otherHouse && (!sameName || !differInHouseOnly(a, b)) {
		return Unlike
	}
	o := overlapOf(a, b)
	if !otherHouse && a.equals(b) && o.words+o.numbers > 0 {
		return Same
	}

	var similar bool
	switch slips := o.slips(a, b, otherHouse); {
	case a.postcode == "" || b.postcode == "": // so a disputed word may be another town
		lacksNumber := o.numbers == 0 && len(a.numbers)+len(b.numbers) > 0
		similar = !otherHouse && o.disputed == 0 && (o.street && (!lacksNumber || o.words >= 2) || o.outweighs(1))
	case a.postcode == b.postcode && !otherHouse && o.street:
		similar = o.disputed <= o.words
	case o.street || o.disputed == 0 && !otherHouse:
		similar = o.outweighs(max(1, slips))
	default: // the streets differ, so all else must agree
		similar = sameName && !otherHouse && a.postcode == b.postcode && o.numbers > 0 && o.outweighs(1+slips)
	}
	if similar {
		return Similar
	}
	return Unlike
}

// overlap is what two addresses have in common.
type overlap struct {
	words, numbers int
	street         bool // each has a word of the other's street
	disputed       int  // words that each has and the other lacks; zero if one only leaves words out
}

func overlapOf(a, b *address) overlap {
	left, right := align(a.words, b.words)
	alignLoosely(&left, &right, sameAddressWord)
	return overlap{
		words: min(left.found.size(), right.found.size()), numbers: min(len(a.numbers), len(b.numbers)),
		street:   left.found&a.street != 0 && right.found&b.street != 0,
		disputed: min(unexplained(&left), unexplained(&right)),
	}
}

// slips weighs what the addresses disagree on. A postcode that is more than mistyped counts twice.
func (o overlap) slips(a, b *address, otherHouse bool) int {
	places := (o.disputed + 1) / 2 // a place often has two words
	return places + count(otherHouse) + count(a.postcode != b.postcode) + count(!withinEdits([]rune(a.postcode), []rune(b.postcode), 1))
}

// outweighs reports whether the addresses share enough to take so many disagreements for slips. A house
// number and two words are not enough for any: London has a "1 High Street" under many postcodes.
func (o overlap) outweighs(slips int) bool { return o.words+max(0, o.numbers-1) >= 2+slips }

// unexplained counts the words that the other address lacks, except for a mistyped "street" or the like.
func unexplained(s *side) (words int) {
	for i, word := range s.words {
		if !s.found.has(i) && !slices.ContainsFunc(longKinds, func(kind string) bool { return mistyped(word, kind) }) {
			words++
		}
	}
	return words
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// differInHouseOnly reports whether each address starts with a house number, and any other numbers are equal.
func differInHouseOnly(a, b *address) bool {
	startsWithHouse := func(a *address) bool {
		return len(a.numbers) > 0 && a.numbers[0].label == unlabelled &&
			!slices.ContainsFunc(a.numbers[1:], func(n number) bool { return n.label == unlabelled }) // "2/12" may start with a flat
	}
	return startsWithHouse(a) && startsWithHouse(b) && slices.Equal(a.numbers[1:], b.numbers[1:])
}

func (a *address) contradicts(b *address) bool {
	return a.country != b.country || a.kinds.contradict(b.kinds) || a.directions.contradict(b.directions) || a.regions.contradict(&b.regions)
}

func (a *address) equals(b *address) bool {
	return a.postcode == b.postcode && a.kinds == b.kinds && a.directions == b.directions && a.regions == b.regions &&
		len(a.numbers) == len(b.numbers) && slices.Equal(a.words, b.words)
}

// within reports whether each of the few numbers is among the many. Those with a label may come in any
// order. Those without must keep theirs, because "3-2-501" is not "2-3-501".
func within(few, many []number) bool {
	var used wordSet
	lastUnlabelled, guessed := -1, false
	for _, n := range few {
		at := -1
		for i, m := range many {
			switch {
			case used.has(i) || m.text != n.text:
			case m.label == n.label && (n.label != unlabelled || i > lastUnlabelled):
				if at < 0 || many[at].label != n.label {
					at = i
				}
			case at < 0 && (mayBe(n, few, m.label) || mayBe(m, many, n.label)):
				at = i
			}
		}
		if at < 0 {
			return false
		}
		used |= 1 << at
		if many[at].label != n.label {
			guessed = true
		} else if n.label == unlabelled {
			lastUnlabelled = at
		}
	}
	// The 2 of "2/12 High St" may be a flat. That of "2 High St" is not the flat in "Flat 2, 12 High St".
	return !guessed || len(few) == len(many) || len(few) > 1
}

// mayBe reports whether a number could have the label, because it has none and no other of its address has that one.
func mayBe(n number, among []number, l label) bool {
	return n.label == unlabelled && !slices.ContainsFunc(among, func(other number) bool { return other.label == l })
}

func sameAddressWord(x, y string) bool {
	if len(x) > len(y) {
		x, y = y, x
	}
	if classOfWord(x) == dense { // with no spaces to go by, a city or a shop may be stuck to either end
		return length(x) >= 2 && (strings.HasSuffix(y, x) || strings.HasPrefix(y, x))
	}
	return mistyped(x, y) || shortened(x, y)
}
