package desk

import (
	"context"

	"gorm.io/gorm"

	"oneorder/models"
	"oneorder/models/desk/matchindex"
)

// One round takes at most so many new orders, and stops early at so many lines. That bounds its memory
// and its time under the write lock.
const (
	checkRound = 32768
	checkLines = 4 * checkRound
)

// Check looks for duplicates among the orders placed so far, and opens cases for them. It works from the
// orders table and a stored mark, so it costs the checkout nothing and loses nothing in a crash. Any
// number of instances may run it.
func (d *Desk) Check(ctx context.Context) error {
	if err := d.refile(ctx); err != nil {
		return err
	}
	if err := d.matchInherited(ctx); err != nil {
		return err
	}
	for ctx.Err() == nil {
		var r round
		if err := d.store.DB.Read(ctx, "checking new orders", r.prepare); err != nil || r.last == r.after {
			return err
		}
		err := d.store.DB.Write(ctx, "opening cases", func(tx *gorm.DB) error {
			if err := r.redoIfStale(tx); err != nil {
				return err
			}
			return r.store(tx, d.store.Now())
		})
		if err != nil || !r.more {
			return err
		}
	}
	return nil
}

// round checks the orders with IDs in (after, last]. The search runs away from the write lock.
type round struct {
	after, last models.OrderID
	more        bool // there may be orders left for another round
	pairs       []pair
	pages       []*matchindex.Page
	placed      counts
}

// prepare chooses the round's orders and finds their pairs. It writes nothing.
func (r *round) prepare(q *gorm.DB) (err error) {
	if r.after, err = checkedUpTo(q); err != nil {
		return err
	}
	// IDs are committed in order, so none can appear below the newest later.
	var first, newest models.Order
	r.last = r.after
	if err := q.Select("id").Order("id").Limit(1).Find(&first, "id > ?", r.after).Error; err != nil || first.ID == 0 {
		return err
	}
	if err := q.Select("id").Last(&newest).Error; err != nil {
		return err
	}
	r.last = min(newest.ID, first.ID+checkRound-1)
	r.more = r.last < newest.ID

	// The orders of the page that is not full yet are read again, for the index does not have them.
	entries, err := readEntries(q, matchindex.FirstOf(matchindex.PageOf(r.after+1)), r.last)
	if err != nil {
		return err
	}
	r.placed = counts{}
	lines := 0
	for i, e := range entries {
		if e.ID <= r.after {
			continue
		}
		if lines >= checkLines {
			entries, r.last, r.more = entries[:i], entries[i-1].ID, true
			break
		}
		lines += len(e.Products)
		r.placed.add(e.PlacedAt, TallyOrders, 1, 0)
	}
	r.pages = packEntries(entries, r.last+1)
	r.pairs, err = findPairs(q, entries, r.after)
	return err
}

// redoIfStale searches again if a paired order was cancelled during the search, because its place in the
// chain of pairs may now belong to an older order. This time it holds the write lock, so nothing can move.
func (r *round) redoIfStale(tx *gorm.DB) error {
	if stand, err := allStand(tx, pairedOrders(r.pairs)); err != nil || stand {
		return err
	}
	*r = round{}
	return r.prepare(tx)
}

// store moves the mark, and writes what the round has found. Only one instance can move it from r.after.
func (r *round) store(tx *gorm.DB, now models.Time) error {
	claim := tx.Model(&models.Settings{}).Where("checked_up_to = ?", r.after).Update("checked_up_to", r.last)
	if claim.Error != nil || claim.RowsAffected == 0 {
		r.more = true // another instance did this round, and may have stopped short of ours
		return claim.Error
	}
	if err := matchindex.Store(tx, r.pages); err != nil {
		return err
	}
	if err := r.placed.store(tx); err != nil {
		return err
	}
	return openCases(tx, r.pairs, models.ByChecker, now)
}
