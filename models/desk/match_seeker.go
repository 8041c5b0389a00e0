package desk

import (
	"math/bits"
	"slices"

	"oneorder/models"
	"oneorder/models/desk/matchindex"
)

const (
	// maxLooks is how many earlier orders a new one looks at for one key and product. It keeps a common
	// name or a parcel locker from costing n². Whatever lies beyond is left to the order's other keys.
	maxLooks = 32

	// crowdSize is how many other names make a door or a phone a crowd's. Among 3,000 people at a parcel
	// locker some have similar names by chance, so there only a name with the same key counts.
	crowdSize = 8
)

// seeker is one order's walk back through the orders that share one of its slots, newest first.
//
// It stops at the first firm suspect with its own name or customer. That is enough, since the suspect
// has made the same walk, and cases join chains of pairs: n copies make n pairs, not n².
type seeker struct {
	order      *entry
	slot       matchindex.Slot
	kind       matchindex.Kind
	looks      uint8
	done       bool
	otherNames uint64 // a bit for each other name that it has seen at this phone or door

	earlier     *seeker // of the order before it in this slot
	nextWaiting *seeker
}

// comparison is the result of comparing a new order with an earlier one.
type comparison struct {
	earlier models.OrderID
	reasons Reasons
	firm    bool // false if the pair rests on names that only resemble each other, which is too little in a crowd
}

// mayMatch guesses from a record alone whether its order is a suspect.
func (s *seeker) mayMatch(r *matchindex.Record) bool {
	mine := &s.order.Record
	switch {
	case s.kind == matchindex.Customer:
		return true
	case mine.Keys[matchindex.Phone] == r.Keys[matchindex.Phone]:
		return mine.Signature.NameMayMatch(r.Signature) || mine.Signature.AddressMayMatch(r.Signature)
	}
	return mine.Signature.AddressMayMatch(r.Signature) && mine.Signature.NameMayMatch(r.Signature)
}

// look takes one step of the walk. The order of the record may be nil unless mayMatch accepts it.
func (s *seeker) look(r *matchindex.Record, order *entry) {
	firm := s.mayMatch(r) && s.order.compare(order).firm
	mine := s.order.Signature
	// One Door key serves "1 High Street" in every town. Only those at this very address are its crowd.
	atOneDoor := s.kind == matchindex.Door && mine.AddressMayMatch(r.Signature)
	if r.Signature.Name != mine.Name && (s.kind == matchindex.Phone || atOneDoor) {
		s.otherNames |= 1 << (r.Signature.Name % 59) // a prime, so that the whole signature chooses the bit
	}
	s.looks++
	s.done = firm && (s.kind == matchindex.Customer || s.order.nameKey == order.nameKey) || s.looks == maxLooks || s.inCrowd()
}

func (s *seeker) inCrowd() bool { return bits.OnesCount64(s.otherNames) >= crowdSize }

// compare works each pair out once, however many of its keys lead to it.
func (e *entry) compare(earlier *entry) *comparison {
	i := slices.IndexFunc(e.compared, func(c comparison) bool { return c.earlier == earlier.ID })
	if i < 0 {
		reasons := e.suspicion(earlier)
		firm := reasons != 0 && (e.nameKey == earlier.nameKey || (reasons &^ SimilarName).suffice())
		i, e.compared = len(e.compared), append(e.compared, comparison{earlier.ID, reasons, firm})
	}
	return &e.compared[i]
}
