package desk

import (
	"github.com/cespare/xxhash/v2"

	"oneorder/models"
)

// Purchase is what the overview knows of one thing that a shopper set out to buy. It only gathers
// facts, and the tallies follow from those. So a fact may be reported any number of times, by any
// instance and in any order, and the purchase still counts once.
type Purchase struct {
	ID    PurchaseID `gorm:"autoIncrement:false"`
	Facts Facts
	Cents int64 // the value of its order, if that is known
	// These two describe its first repeat, if it had one.
	RepeatedAt models.Time
	StoppedBy  Tally
}

// PurchaseID is the ID of the purchase's order, or a negative number from FormPurchase.
type PurchaseID int64

// FormPurchase names a purchase by its form. The textbook schemes refuse a repeat without knowing its order.
func FormPurchase(requestID string) PurchaseID {
	return -1 - PurchaseID(xxhash.Sum64String(requestID)>>1)
}

// Facts is a set of things that have happened to a purchase.
type Facts int

// The facts. Their values are stored.
const (
	Repeated     Facts = 1 << iota // it was submitted again, which made no second order
	Asked                          // the shopper was asked whether they want a second one
	KeptFirst                      // they said no
	OrderedAgain                   // they placed a second order on purpose

	// Superseded means that something else stands for the purchase now, so this row counts no repeat and
	// no saving. That may be a corrected order, a duplicate at the desk, or another row for the same form.
	Superseded
)

func (f Facts) anyOf(others Facts) bool { return f&others != 0 }

// with joins two reports on one purchase. The earlier repeat is the one that counts.
func (p Purchase) with(other Purchase) Purchase {
	if other.Facts.anyOf(Repeated) && (!p.Facts.anyOf(Repeated) || other.RepeatedAt < p.RepeatedAt) {
		p.RepeatedAt, p.StoppedBy = other.RepeatedAt, other.StoppedBy
	}
	p.ID, p.Facts, p.Cents = other.ID, p.Facts|other.Facts, max(p.Cents, other.Cents)
	return p
}

// addPurchase is the overview's rule. It counts a purchase once, or takes it back if times is -1.
// Only a repeat is shown by day, so the other tallies are all kept under the time zero.
func (c counts) addPurchase(p Purchase, times int64) {
	spared := !p.Facts.anyOf(OrderedAgain | Superseded) // the shopper was spared a second order
	if spared && p.Facts.anyOf(Repeated) {
		c.add(p.RepeatedAt, p.StoppedBy, times, 0)
	}
	if spared && p.Facts.anyOf(Repeated|KeptFirst) {
		c.add(0, TallySaved, times, times*p.Cents)
	}
	if !p.Facts.anyOf(Asked | KeptFirst) {
		return
	}
	c.add(0, TallyAsked, times, 0)
	if p.Facts.anyOf(OrderedAgain) {
		c.add(0, TallyOrderedAgain, times, 0)
	} else if p.Facts.anyOf(KeptFirst) {
		c.add(0, TallyKeptFirst, times, 0)
	}
}
