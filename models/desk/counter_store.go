package desk

import (
	"context"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"oneorder/models"
)

// purchasesAtOnce keeps each turn under the write lock to a few milliseconds.
const purchasesAtOnce = 500

// StoreTallies writes what Count has noted, if any of it is new to the database. After an error the
// notes stay, and storing one a second time changes nothing.
func (d *Desk) StoreTallies(ctx context.Context) error {
	d.counted.storing.Lock()
	defer d.counted.storing.Unlock()
	noted := d.counted.copy()
	var changed []Purchase
	var lastSequel models.OrderID
	err := d.store.DB.Read(ctx, "reading tallied purchases", func(q *gorm.DB) (err error) {
		if lastSequel, err = noted.addSequels(q); err != nil {
			return err
		}
		changed, _, err = changesBy(q, noted.sorted())
		return err
	})
	if err != nil {
		return err
	}
	for some := range slices.Chunk(changed, purchasesAtOnce) {
		if err := d.store.DB.Write(ctx, "storing tallies", func(tx *gorm.DB) error { return storePurchases(tx, some) }); err != nil {
			return err
		}
	}
	d.counted.forget(noted)
	if lastSequel == 0 {
		return nil
	}
	return d.store.DB.Write(ctx, "marking orders as tallied", func(tx *gorm.DB) error {
		return tx.Model(&models.Settings{}).Where("tallied_up_to < ?", lastSequel).Update("tallied_up_to", lastSequel).Error
	})
}

// addSequels notes the sequels that are not tallied yet, and returns the last. A sequel is a second order
// or a replacement. They come from the orders table, so that no crash can leave a saving counted that
// they undid.
func (n notes) addSequels(q *gorm.DB) (last models.OrderID, err error) {
	var settings models.Settings
	if err := q.Select("tallied_up_to").Take(&settings).Error; err != nil {
		return 0, err
	}
	var sequels []struct{ ID, RepeatOf, Replaces models.OrderID }
	err = q.Model(&models.Order{}).Where("(repeat_of <> 0 OR replaces <> 0) AND id > ?", settings.TalliedUpTo).
		Order("id").Limit(maxNoted).Find(&sequels).Error
	for _, order := range sequels {
		if order.RepeatOf != 0 {
			n.add(Purchase{ID: PurchaseID(order.RepeatOf), Facts: OrderedAgain})
		}
		if order.Replaces != 0 {
			n.add(Purchase{ID: PurchaseID(order.Replaces), Facts: Superseded})
		}
		last = order.ID
	}
	return last, err
}

// changesBy joins notes with the stored purchases. It returns those that change, and what that does to the tallies.
func changesBy(q *gorm.DB, noted []Purchase) (changed []Purchase, difference counts, err error) {
	difference = counts{}
	for some := range slices.Chunk(noted, purchasesAtOnce) {
		ids := make([]PurchaseID, len(some))
		for i, p := range some {
			ids[i] = p.ID
		}
		var rows []Purchase
		if err := q.Find(&rows, "id IN ?", ids).Error; err != nil {
			return nil, nil, err
		}
		stored := make(notes, len(rows))
		for _, row := range rows {
			stored[row.ID] = row
		}
		for _, p := range some {
			before := stored[p.ID]
			if after := before.with(p); after != before {
				difference.addPurchase(before, -1)
				difference.addPurchase(after, 1)
				changed = append(changed, after)
			}
		}
	}
	return changed, difference, nil
}

// storePurchases compares again under the write lock, for another instance may have stored the same facts.
func storePurchases(tx *gorm.DB, noted []Purchase) error {
	changed, difference, err := changesBy(tx, noted)
	if err != nil || len(changed) == 0 {
		return err
	}
	if err := tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(changed).Error; err != nil {
		return err
	}
	return difference.store(tx)
}
