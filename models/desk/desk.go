// Package desk finds the duplicates that no lock or ID can, such as one purchase made from two devices,
// and holds them until a person decides.
//
// The checker (checker.go) follows the new orders. For each it finds the earlier ones that are worth
// comparing (match_finder.go), and one rule says which of those are suspects (match_rule.go). Each such
// pair is stored as a Match, and connected matches form a Case (case_opening.go). A case keeps its orders
// from shipping (hold.go) until an agent resolves it (resolution.go). The desk cancels nothing by itself.
//
// An order "stands" if it is placed or shipped, and has not been ruled a duplicate.
//
// The desk also counts the repeats that the checkout has stopped (purchase.go, counter.go) for its
// overview (overview.go), and lets staff look orders up (search.go, lists.go).
package desk

import (
	"context"
	"slices"
	"sync/atomic"

	"gorm.io/gorm"

	"oneorder/models"
)

// Desk is one shop's support desk. It is safe for concurrent use, also by several processes.
type Desk struct {
	store   *models.Store
	counted counter

	inheritedMatched atomic.Bool // matchInherited has run since the start
}

// New returns the desk for a store's orders.
func New(store *models.Store) *Desk { return &Desk{store: store} }

// Close stores what has only been counted so far.
func (d *Desk) Close() error {
	if d.counted.size() == 0 {
		return nil
	}
	return d.StoreTallies(context.Background())
}

// checkedUpTo returns the last order that the checker has seen.
func checkedUpTo(q *gorm.DB) (models.OrderID, error) {
	var settings models.Settings
	err := q.Select("checked_up_to").Take(&settings).Error
	return settings.CheckedUpTo, err
}

// idsAtOnce keeps a list of IDs far below either database's limit on the values of one statement.
const idsAtOnce = 1000

// distinct sorts the IDs in place, and returns each once.
func distinct(ids []models.OrderID) []models.OrderID {
	slices.Sort(ids)
	return slices.Compact(ids)
}

func ordersIn(q *gorm.DB, ids []models.OrderID) (orders []models.Order, err error) {
	err = models.Orders(q).Order("id").Find(&orders, "id IN ?", ids).Error
	return orders, err
}
