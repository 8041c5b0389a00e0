package similar

import "math/bits"

// Signature sums a profile up in 16 bytes. Each part of a name or an address sets a few bits, so a text
// that leaves parts out has some of the other's bits and none of its own.
//
// It is a quick guess at Compare. It lets some unlike profiles through, and turns away the rare
// similar ones that have several slips at once.
type Signature struct {
	Name              uint64 // a bit for each pair of neighbouring letters
	Words             uint32 // a bit for the start of each word of the address
	Numbers, Postcode uint16
}

// Signature returns the profile's signature.
func (p *Profile) Signature() (s Signature) {
	s.Name = p.name.signature()
	for _, word := range p.address.words {
		s.Words |= 1 << (hash(stem(word, 2)) % 32)
	}
	for _, n := range p.address.numbers {
		h := hash(n.text)
		s.Numbers |= 1<<(h%16) | 1<<(h/16%16)
	}
	if p.address.postcode != "" {
		s.Postcode = uint16(letterSum(p.address.postcode)) | 1 // zero stands for none
	}
	return s
}

func (n *name) signature() (set uint64) {
	if n.firm { // two of many words may be enough, so it has every bit but one, which tells firms apart
		return ^(1 << (n.key() % 64))
	}
	// What must match whole sets many bits, which no slip could account for.
	whole := func(text string) {
		h := hash(text)
		for range 10 {
			set, h = set|1<<(h%64), h/64
		}
	}
	if n.numbers != "" {
		whole(n.numbers)
	}
	for _, word := range n.words {
		if classOfWord(word) == dense {
			whole(word)
			continue
		}
		var last rune
		for _, r := range word {
			set |= 1 << (mix(uint64(min(last, r)), uint64(max(last, r))) % 64)
			last = r
		}
	}
	return set
}

// NameMayMatch reports whether two thirds of one name's letter pairs are in the other.
func (s Signature) NameMayMatch(t Signature) bool {
	fewer := min(bits.OnesCount64(s.Name), bits.OnesCount64(t.Name))
	return fewer-bits.OnesCount64(s.Name&t.Name) <= (fewer+2)/3
}

// AddressMayMatch reports whether the postcodes may be the same, or one address part of the other.
func (s Signature) AddressMayMatch(t Signature) bool {
	if s.Postcode != 0 && s.Postcode == t.Postcode {
		return true
	}
	numbers, words := s.Numbers&t.Numbers, s.Words&t.Words
	if s.Postcode != 0 && t.Postcode != 0 && bits.OnesCount32(words) >= 3 {
		return true // they may share enough to outweigh a mistyped postcode
	}
	return (numbers == s.Numbers || numbers == t.Numbers) && (words == s.Words || words == t.Words)
}
