package desk

import (
	"context"
	"time"

	"gorm.io/gorm"

	"oneorder/models"
	"oneorder/models/desk/matchindex"
)

// refile fills the match index again after a migration has emptied it. It files the orders that were
// checked already, and opens no cases for them. It works in rounds, so the shop takes orders meanwhile,
// and goes on after a restart where it had stopped.
func (d *Desk) refile(ctx context.Context) error {
	const logEvery = 2 * time.Second
	for filed, logged := 0, time.Now(); ctx.Err() == nil; {
		var entries []*entry
		var next models.OrderID
		err := d.store.DB.Read(ctx, "reading orders for the match index", func(q *gorm.DB) (err error) {
			entries, next, err = unfiled(q)
			return err
		})
		if err != nil {
			return err
		}
		if len(entries) == 0 {
			if filed > 0 {
				d.store.Log().Info("the desk has rebuilt its match index", "orders", filed)
			}
			return nil
		}
		pages := packEntries(entries, next)
		if err := d.store.DB.Write(ctx, "rebuilding the match index", func(tx *gorm.DB) error { return matchindex.Store(tx, pages) }); err != nil {
			return err
		}
		filed += len(entries)
		if time.Since(logged) >= logEvery {
			d.store.Log().Info("the desk is rebuilding its match index, and new orders cannot ship until it is done", "orders", filed)
			logged = time.Now()
		}
	}
	return nil
}

// unfiled returns a round of the orders that should be in the index and are not, and the ID after that round.
func unfiled(q *gorm.DB) (entries []*entry, next models.OrderID, err error) {
	checked, err := checkedUpTo(q)
	if err != nil {
		return nil, 0, err
	}
	end, err := matchindex.End(q)
	from, to := matchindex.FirstOf(end), matchindex.FirstOf(matchindex.PageOf(checked+1))
	if err != nil || from >= to {
		return nil, 0, err
	}
	// IDs skip far ahead after a backup is restored, so the round starts at the next order that exists.
	var first models.Order
	if err := q.Select("id").Order("id").Limit(1).Find(&first, "id >= ? AND id < ?", from, to).Error; err != nil || first.ID == 0 {
		return nil, 0, err
	}
	next = min(to, matchindex.FirstOf(matchindex.PageOf(first.ID+checkRound)))
	entries, err = readEntries(q, first.ID, next-1)
	return entries, next, err
}
