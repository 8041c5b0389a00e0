// Package desk finds the duplicates that no lock or ID can, such as one purchase made from two devices,
// and holds them until a person decides.
//
// The checker (checker.go) follows the new orders and pairs each with earlier ones that it resembles
// (match.go). Connected pairs form a case (case_opening.go), which keeps its orders from shipping until
// an agent resolves it (resolution.go). The desk cancels nothing by itself.
package desk

import (
	"context"
	"sync/atomic"

	"gorm.io/gorm"

	"oneorder/models"
)

// Desk is one shop's support desk. It is safe for concurrent use, also by several processes.
type Desk struct {
	store   *models.Store
	counted counter

	inheritedMatched atomic.Bool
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
