package desk

import (
	"context"
	"maps"
	"slices"

	"gorm.io/gorm"

	"oneorder/models"
)

// matchInherited finds the true pairs in the open cases of an upgraded shop. The first version (format 3)
// recorded only which orders were in a case. The migration chained those with Inherited matches, which
// go on holding the orders for an agent.
//
// Nothing records that it has run, so it runs once after each start. That is safe, because openCases
// changes no known match but an inherited one, and makes no kept order wait. When no inherited match is
// open, as in any new shop, it costs one read.
func (d *Desk) matchInherited(ctx context.Context) error {
	if d.inheritedMatched.Load() {
		return nil
	}
	var ids []models.OrderID
	err := d.store.DB.Read(ctx, "looking for inherited cases", func(q *gorm.DB) error {
		inherited := q.Model(&Match{}).Where(isOpen+" AND reasons = ?", Inherited).Session(&gorm.Session{})
		return q.Raw("? UNION ? ORDER BY 1", inherited.Select("later"), inherited.Select("earlier")).Scan(&ids).Error
	})
	if err != nil {
		return err
	}
	for some := range slices.Chunk(ids, checkRound) {
		if err := d.store.DB.Write(ctx, "matching inherited cases", func(tx *gorm.DB) error { return matchAmong(tx, some, d.store.Now()) }); err != nil {
			return err
		}
	}
	d.inheritedMatched.Store(true)
	return nil
}

// matchAmong compares the orders with each other, and with no order outside the list.
func matchAmong(tx *gorm.DB, ids []models.OrderID, now models.Time) error {
	standing, err := standingEntries(tx, ids)
	if err != nil {
		return err
	}
	var entries []*entry
	for _, id := range slices.Sorted(maps.Keys(standing)) {
		entries = append(entries, standing[id])
	}
	pairs, err := findPairs(tx, entries, 0)
	if err != nil {
		return err
	}
	if err := openCases(tx, pairs, models.ByChecker, now); err != nil {
		return err
	}
	for some := range slices.Chunk(ids, idsAtOnce) {
		if err := updateCases(tx, some, VerdictMoot, models.ByChecker, now); err != nil {
			return err
		}
	}
	return nil
}
