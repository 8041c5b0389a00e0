package desk

// Reasons is a set of grounds for suspicion. All but LinkedByHand and Inherited also mean a shared product.
type Reasons int

// The reasons. Cases store these values. Between two orders, a name or an address is either the same,
// which means equal after normalising, or similar. A case of more orders can have both.
const (
	SameCustomer Reasons = 1 << iota
	SamePhone
	SameAddress
	LinkedByHand
	SameName
	SimilarName
	SimilarAddress
	Inherited // both were in a case of format 3, which did not record its pairs
)

// suffice reports whether the reasons make two orders suspects. It takes two pieces of evidence,
// because an address alone may be a parcel locker, and a phone alone an office.
func (r Reasons) suffice() bool {
	phone, name, address := r&SamePhone != 0, r&(SameName|SimilarName) != 0, r&(SameAddress|SimilarAddress) != 0
	return r&SameCustomer != 0 || phone && (name || address) || name && address
}

// weight ranks reasons: the same customer outweighs all others together, and the same outweighs the similar.
func (r Reasons) weight() (weight int) {
	for reason, points := range map[Reasons]int{SameCustomer: 8, SamePhone: 2, SameName: 2, SameAddress: 2, SimilarName: 1, SimilarAddress: 1} {
		if r&reason != 0 {
			weight += points
		}
	}
	return weight
}
