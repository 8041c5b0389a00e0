package desk

import (
	"math"

	"gorm.io/gorm"

	"oneorder/models"
	"oneorder/models/desk/matchindex"
)

// finder finds the suspects of one round's new orders. For each of its keys and products, an order
// sends a seeker back through the earlier orders with the same (match_seeker.go): first those of the
// round, and then those in the match index (match_older.go).
type finder struct {
	q       *gorm.DB
	slots   map[matchindex.Slot]candidates
	seekers []seeker
	sought  matchindex.Sieve
	guests  map[models.ShopperID][]models.ShopperID // the shoppers of each account
}

// candidates is the round's orders in one slot, as two linked lists. Nearly every slot has one order
// and meets no other, and a list takes no memory of its own for that.
type candidates struct {
	newest  *seeker // the start of the next order's walk
	waiting *seeker // those that have passed all the round's orders, and go on in the index
}

// findPairs returns the suspects of the new orders, which are the entries with an ID above after. The
// other entries are the older orders that are not in the match index yet.
func findPairs(q *gorm.DB, entries []*entry, after models.OrderID) ([]pair, error) {
	slots := 0
	for _, e := range entries {
		slots += len(e.Keys) * len(e.Products)
	}
	f := finder{
		q: q, slots: make(map[matchindex.Slot]candidates, slots), seekers: make([]seeker, 0, slots),
		sought: matchindex.NewSieve(slots), guests: map[models.ShopperID][]models.ShopperID{},
	}
	var fresh []*entry
	oldest := models.Time(math.MaxInt64)
	for _, e := range entries {
		if !e.standing {
			continue
		}
		isNew := e.ID > after
		for kind := range matchindex.Kinds {
			if e.Keys[kind] != 0 {
				f.add(e, kind, isNew)
			}
		}
		if !isNew {
			continue
		}
		fresh, oldest = append(fresh, e), min(oldest, e.PlacedAt)
		if err := f.seekLinked(e); err != nil {
			return nil, err
		}
	}
	if err := f.amongFiled(matchindex.PageOf(after+1), oldest.Add(-Window)); err != nil {
		return nil, err
	}
	if err := compareRepeats(q, fresh); err != nil {
		return nil, err
	}
	return f.pairs(fresh), nil
}

// add makes an order a candidate under one of its keys, after it has sought there itself if it is new.
func (f *finder) add(e *entry, kind matchindex.Kind, isNew bool) {
	for _, product := range e.Products {
		slot := matchindex.SlotOf(e.Keys[kind], product)
		c := f.slots[slot]
		f.seekers = append(f.seekers, seeker{order: e, slot: slot, kind: kind, earlier: c.newest})
		next := &f.seekers[len(f.seekers)-1] // it stays valid, because the slice was made large enough
		if isNew {
			f.walk(next, &c)
		}
		c.newest = next
		f.slots[slot] = c
	}
}

// walk takes a seeker through the round's own orders.
func (f *finder) walk(next *seeker, c *candidates) {
	for at := c.newest; at != nil && !next.done; at = at.earlier {
		if at.order != next.order { // two of an order's own keys may collide
			next.look(&at.order.Record, at.order)
		}
	}
	if !next.done {
		next.nextWaiting, c.waiting = c.waiting, next
		f.sought.Add(next.slot)
	}
}

// seekLinked lets an account's order look for the orders of its guests too, and the other way round.
func (f *finder) seekLinked(e *entry) error {
	if e.account == "" {
		return nil
	}
	if f.guests[e.account] == nil {
		var guests []models.ShopperID
		if err := f.q.Model(&models.GuestLink{}).Where("account_id = ?", e.account).Pluck("guest_id", &guests).Error; err != nil {
			return err
		}
		f.guests[e.account] = append(guests, e.account)
	}
	for _, shopper := range f.guests[e.account] {
		if shopper == e.shopper {
			continue
		}
		for _, product := range e.Products {
			slot := matchindex.SlotOf(matchindex.KeyOf(string(shopper)), product)
			c := f.slots[slot]
			f.walk(&seeker{order: e, slot: slot, kind: matchindex.Customer}, &c)
			f.slots[slot] = c
		}
	}
	return nil
}

// compareRepeats compares each deliberate repeat with the order that it names, which its seekers may
// have stopped short of.
func compareRepeats(q *gorm.DB, fresh []*entry) error {
	var ids []models.OrderID
	for _, e := range fresh {
		if e.repeatOf != 0 {
			ids = append(ids, e.repeatOf)
		}
	}
	named, err := standingEntries(q, ids)
	for _, e := range fresh {
		if earlier := named[e.repeatOf]; earlier != nil {
			e.compare(earlier).firm = true
		}
	}
	return err
}

// pairs returns the suspects that were found, in the order of the later of each two.
func (f *finder) pairs(fresh []*entry) (pairs []pair) {
	crowded := map[matchindex.Key]bool{}
	for i := range f.seekers {
		if next := &f.seekers[i]; next.inCrowd() {
			crowded[next.order.Keys[next.kind]] = true
		}
	}
	for _, e := range fresh {
		for _, c := range e.compared {
			telling := c.reasons
			if crowded[e.Keys[matchindex.Phone]] {
				telling &^= SamePhone
			}
			if crowded[e.Keys[matchindex.Door]] {
				telling &^= SameAddress | SimilarAddress
			}
			if c.reasons != 0 && (c.firm || telling.suffice()) {
				pairs = append(pairs, pair{earlier: c.earlier, later: e.ID, reasons: c.reasons, deliberate: e.repeatOf == c.earlier})
			}
		}
	}
	return pairs
}
