package desk

import (
	"maps"
	"slices"
	"sync"
)

// maxNoted bounds the counter's memory to about 10 MB. The shop stores the notes when half of it is
// used, so it is reached only while the database fails. Further purchases then go uncounted.
const maxNoted = 100_000

// notes holds one entry for a purchase, however often it is reported.
type notes map[PurchaseID]Purchase

func (n notes) add(p Purchase) { n[p.ID] = n[p.ID].with(p) }

func (n notes) sorted() []Purchase {
	purchases := make([]Purchase, 0, len(n))
	for _, id := range slices.Sorted(maps.Keys(n)) {
		purchases = append(purchases, n[id])
	}
	return purchases
}

// counter holds what has been reported and not yet stored.
type counter struct {
	storing sync.Mutex // held while notes are on their way, so that an overview misses none
	mu      sync.Mutex
	notes   notes
}

func (c *counter) add(p Purchase) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.notes == nil {
		c.notes = notes{}
	}
	if _, known := c.notes[p.ID]; known || len(c.notes) < maxNoted {
		c.notes.add(p)
	}
}

func (c *counter) size() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.notes)
}

func (c *counter) copy() notes {
	c.mu.Lock()
	defer c.mu.Unlock()
	copied := make(notes, len(c.notes))
	maps.Copy(copied, c.notes)
	return copied
}

// forget drops the notes that were stored, except those that have gained a fact since.
func (c *counter) forget(stored notes) {
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.notes, func(id PurchaseID, p Purchase) bool { return stored[id].with(p) == stored[id] })
}

// Count notes facts about a purchase in memory, because a repeat must not cost a write. The shop
// stores the notes each minute, and Close does; a crash loses the rest.
func (d *Desk) Count(p Purchase) {
	if p.Facts.anyOf(Repeated) {
		p.RepeatedAt = d.store.Now()
	}
	d.counted.add(p)
}

// TalliesDue reports whether so much has been noted that StoreTallies should not wait for the minute's end.
func (d *Desk) TalliesDue() bool { return d.counted.size() >= maxNoted/2 }
