package desk

import (
	"slices"

	"oneorder/models"
	"oneorder/models/desk/matchindex"
)

// amongFiled takes the waiting seekers on through the match index.
func (f *finder) amongFiled(before int64, since models.Time) error {
	wanted := func(slot matchindex.Slot) bool { return f.slots[slot].waiting != nil }
	return matchindex.Scan(f.q, before, since, f.sought, wanted, func(hits []matchindex.Hit) error {
		// A few at a time, so that no rows are read for a seeker that has found its suspect.
		for some := range slices.Chunk(hits, 256) {
			if err := f.lookAt(some); err != nil {
				return err
			}
		}
		return nil
	})
}

// lookAt reads the rows of the hits that may be suspects. The index has neither their text, nor
// whether they still stand.
func (f *finder) lookAt(hits []matchindex.Hit) error {
	var ids []models.OrderID // newest first, as the hits are
	asked := make([]bool, len(hits))
	for i := range hits {
		for next := f.slots[hits[i].Slot].waiting; next != nil && !asked[i]; next = next.nextWaiting {
			asked[i] = next.mayMatch(&hits[i].Record)
		}
		if asked[i] {
			ids = append(ids, hits[i].ID)
		}
	}
	orders, err := standingEntries(f.q, slices.Compact(ids))
	if err != nil {
		return err
	}
	for i := range hits {
		// A cancelled copy uses up no look, so the one order that was kept is found behind thousands of them.
		if order := orders[hits[i].ID]; order != nil || !asked[i] {
			f.offer(&hits[i], order)
		}
	}
	return nil
}

// offer lets each seeker that waits on the hit's slot look at it, and takes those that are done off the list.
func (f *finder) offer(hit *matchindex.Hit, order *entry) {
	c := f.slots[hit.Slot]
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
		f.slots[hit.Slot] = c
	}
}
