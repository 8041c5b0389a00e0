package desk

import (
	"math"

	"gorm.io/gorm"

	"oneorder/models"
	"oneorder/models/desk/matchindex"
)

// search finds the suspects of one round's new orders. For each of its keys and products, an order
// sends a seeker back through the earlier orders with the same (match_seeker.go): first those of the
// round, and then those in the match index (match_older.go).
type search struct {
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

// findPairs takes the orders that are not in the match index yet, of which those above after are new.
func findPairs(q *gorm.DB, entries []*entry, after models.OrderID) ([]pair, error) {
	slots := 0
	for _, e := range entries {
		slots += len(e.Keys) * len(e.Products)
	}
	s := search{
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
				s.add(e, kind, isNew)
			}
		}
		if !isNew {
			continue
		}
		fresh, oldest = append(fresh, e), min(oldest, e.PlacedAt)
		if err := s.seekLinked(e); err != nil {
			return nil, err
		}
	}
	if err := s.amongFiled(matchindex.PageOf(after+1), oldest.Add(-Window)); err != nil {
		return nil, err
	}
	if err := compareRepeats(q, fresh); err != nil {
		return nil, err
	}
	return s.pairs(fresh), nil
}

// add makes an order a candidate under one of its keys, after it has sought there itself if it is new.
func (s *search) add(e *entry, kind matchindex.Kind, isNew bool) {
	for _, product := range e.Products {
		slot := matchindex.SlotOf(e.Keys[kind], product)
		c := s.slots[slot]
		s.seekers = append(s.seekers, seeker{order: e, slot: slot, kind: kind, earlier: c.newest})
		next := &s.seekers[len(s.seekers)-1] // it stays valid, because the slice was made large enough
		if isNew {
			s.walk(next, &c)
		}
		c.newest = next
		s.slots[slot] = c
	}
}

// walk takes a seeker through the round's own orders.
func (s *search) walk(next *seeker, c *candidates) {
	for at := c.newest; at != nil && !next.done; at = at.earlier {
		if at.order != next.order { // two of an order's own keys may collide
			next.look(&at.order.Record, at.order)
		}
	}
	if !next.done {
		next.nextWaiting, c.waiting = c.waiting, next
		s.sought.Add(next.slot)
	}
}

// seekLinked lets an account's order look for the orders of its guests too, and the other way round.
func (s *search) seekLinked(e *entry) error {
	if e.account == "" {
		return nil
	}
	if s.guests[e.account] == nil {
		var guests []models.ShopperID
		if err := s.q.Model(&models.GuestLink{}).Where("account_id = ?", e.account).Pluck("guest_id", &guests).Error; err != nil {
			return err
		}
		s.guests[e.account] = append(guests, e.account)
	}
	for _, shopper := range s.guests[e.account] {
		if shopper == e.shopper {
			continue
		}
		for _, product := range e.Products {
			slot := matchindex.SlotOf(matchindex.KeyOf(string(shopper)), product)
			c := s.slots[slot]
			s.walk(&seeker{order: e, slot: slot, kind: matchindex.Customer}, &c)
			s.slots[slot] = c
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
func (s *search) pairs(fresh []*entry) (pairs []pair) {
	crowded := map[matchindex.Key]bool{}
	for i := range s.seekers {
		if next := &s.seekers[i]; next.inCrowd() {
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
