// Package similar tells whether two orders name the same person and the same door, however they are spelt.
//
// NewProfile reads a name and an address once, and Compare grades two profiles. Comparing every order
// with every other would take too long, so a profile also has Keys, which find the few orders worth
// comparing, and a Signature, which dismisses most of those without their text.
//
// The rules forgive what is missing or mistyped, but not what disagrees. "Mary Holt" is like
// "Mary Jane Holt" and unlike "Jane Holt". "1 High St" is like "Flat 2, 1 High St", which is unlike
// "Flat 3, 1 High St".
package similar

// Likeness is how alike two names or two addresses are.
type Likeness int

// The grades.
const (
	Unlike Likeness = iota
	Similar
	Same // equal after normalising
)

// Profile is a name and an address, normalised.
type Profile struct {
	name    name
	address address
}

// NewProfile takes the fields as they were typed. The country is its ISO code.
func NewProfile(name, country, address, postcode string) Profile {
	return Profile{readName(name), readAddress(country, address, postcode)}
}

// Compare grades the names and the addresses. The order of its arguments does not matter.
func Compare(a, b *Profile) (name, address Likeness) {
	name = compareNames(&a.name, &b.name)
	// Neighbours rarely share a full name, so there it is more likely that the address has a mistake.
	sameName := name == Same || name == Similar && a.name.isFull() && b.name.isFull()
	return name, compareAddresses(&a.address, &b.address, sameName)
}
