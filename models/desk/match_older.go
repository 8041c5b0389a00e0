package desk

import (
	"slices"

	"oneorder/models"
	"oneorder/models/desk/matchindex"
)

// amongFiled takes the waiting seekers on through the match index.
func (s *search) amongFiled(before int64, since models.Time) error {
	wanted := func(slot matchindex.Slot) bool { return s.slots[slot].waiting != nil }
	return matchindex.Scan(s.q, before, since, s.sought, wanted, func(hits []matchindex.Hit) error {
		// A few at a time, so that no rows are read for a seeker that has found its suspect.
		for some := range slices.Chunk(hits, 256) {
			if err := s.lookAt(some); err != nil {
				return err
			}
		}
		return nil
	})
}

// lookAt reads the rows of the hits that may be suspects. The index has neither their text, nor
// whether they still stand.
func (s *search) lookAt(hits []matchindex.Hit) error {
	var ids []models.OrderID // newest first, as the hits are
	asked := make([]bool, len(hits))
	for i := range hits {
		for next := s.slots[hits[i].Slot].waiting; next != nil && !asked[i]; next = next.nextWaiting {
			asked[i] = next.mayMatch(&hits[i].Record)
		}
		if asked[i] {
			ids = append(ids, hits[i].ID)
		}
	}
	orders, err := standingEntries(s.q, slices.Compact(ids))
	if err != nil {
		return err
	}
	for i := range hits {
		// A cancelled copy uses up no look, so the one order that was kept is found behind thousands of them.
		if order := orders[hits[i].ID]; order != nil || !asked[i] {
			s.show(&hits[i], order)
		}
	}
	return nil
}

// show lets each seeker that waits on the hit's slot look at it, and takes those that are done off the list.
func (s *search) show(hit *matchindex.Hit, order *entry) {
	c := s.slots[hit.Slot]
	first := c.waiting
	for link := &c.waiting; *link != nil; {
		next := *link
		next.look(&hit.Record, order)
		if next.done {
			*link = next.nextWaiting
		} else {
			link = &next.nextWaiting
		}
	}
	if c.waiting != first {
		s.slots[hit.Slot] = c
	}
}
