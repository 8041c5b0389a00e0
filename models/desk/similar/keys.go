package similar

import (
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
)

// The match index stores keys and signatures. So a change to them, or to how a name or an address is
// read, needs a migration that empties the index.

// Keys are hashes, of which two similar profiles nearly always share one of the last four. A
// difference that changes one key leaves another as it was.
type Keys struct {
	// Name is the same whatever the order of the words and letters, and whatever the initials.
	Name uint64

	Door        uint64 // the house number and the street's first letters: for a name that is spelt otherwise
	Postcode    uint64 // with the name's initials: for a slip in both the name and the address; zero without a postcode
	NameStreet  uint64 // for a number that is missing
	NameNumbers uint64 // for a street that is spelt otherwise, and for one person among a crowd at one door
}

// Keys returns the profile's keys.
func (p *Profile) Keys() Keys {
	name, country := p.name.key(), hash(p.address.country)
	street := mix(country, hash(p.address.streetStart()))
	numbers := country
	for _, n := range p.address.numbers {
		numbers += hash(n.text) // a sum, so that their order does not count
	}
	keys := Keys{Name: name, Door: mix(street, hash(p.address.house())), NameStreet: mix(name, street), NameNumbers: mix(name, numbers)}
	if p.address.postcode != "" {
		keys.Postcode = mix(hash(p.address.postcode), p.name.initials())
	}
	return keys
}

func (n *name) key() uint64 {
	key, full := hash(n.numbers), n.isFull()
	for _, word := range n.words {
		if classOfWord(word) == dense {
			key += hash(word)
		} else if !full || !isOneLetter(word) {
			key += letterSum(word)
		}
	}
	return key
}

// initials is a hash of the first letters of the words, in any order.
func (n *name) initials() uint64 {
	sum := hash(n.numbers)
	for _, word := range n.words {
		sum += hash(stem(word, 1))
	}
	return sum
}

// streetStart returns the part of the street's name that is least likely to vary.
func (a *address) streetStart() (start string) {
	for i, word := range a.words {
		if a.street.has(i) && (start == "" || isOneLetter(start)) {
			start = stem(word, 3)
		}
	}
	return start
}

// stem returns a word's first characters. For Chinese it returns the last, as the city may come first.
func stem(word string, characters int) string {
	start, end := 0, len(word)
	if classOfWord(word) == dense {
		for start = end; characters > 0 && start > 0; characters-- {
			_, size := utf8.DecodeLastRuneInString(word[:start])
			start -= size
		}
	} else {
		for end = 0; characters > 0 && end < len(word); characters-- {
			_, size := utf8.DecodeRuneInString(word[end:])
			end += size
		}
	}
	return word[start:end]
}

// letterSum is a hash that stays the same when letters are swapped or doubled.
func letterSum(word string) (sum uint64) {
	var last rune
	for _, r := range word {
		if r != last {
			sum += mix(0, uint64(r))
		}
		last = r
	}
	return sum
}

func hash(text string) uint64 { return xxhash.Sum64String(text) }

// mix hashes two numbers. Its constants are those of the SplitMix64 generator.
func mix(a, b uint64) uint64 {
	x := a*0x9e3779b97f4a7c15 + b
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
