package desk

import (
	"cmp"
	"context"
	"errors"

	"gorm.io/gorm"

	"oneorder/models"
)

// Why an order cannot ship yet.
var (
	ErrUnchecked = errors.New("the order has not been checked for duplicates yet")
	ErrHeld      = errors.New("the order is in an open case")
)

// Hold is what keeps an order from shipping, if anything does.
type Hold struct {
	Unchecked bool
	Case      models.CaseID // the case that the order waits in, if any
	Held      bool          // false if it waits only as a repeat that the shopper has confirmed
}

// Err is nil if the order may ship.
func (h Hold) Err() error {
	switch {
	case h.Unchecked:
		return ErrUnchecked
	case h.Held:
		return ErrHeld
	}
	return nil
}

// Holds returns the hold on each of the orders.
func (d *Desk) Holds(ctx context.Context, ids ...models.OrderID) (map[models.OrderID]Hold, error) {
	return d.store.DB.Get(ctx, "reading holds", func(q *gorm.DB) (map[models.OrderID]Hold, error) { return holdsOn(q, ids) })
}

// MayShip returns nil, or the reason why the desk holds the order back.
func MayShip(tx *gorm.DB, id models.OrderID) error {
	holds, err := holdsOn(tx, []models.OrderID{id})
	return cmp.Or(err, holds[id].Err())
}

func holdsOn(q *gorm.DB, ids []models.OrderID) (map[models.OrderID]Hold, error) {
	checked, err := checkedUpTo(q)
	if err != nil {
		return nil, err
	}
	matches, err := matchesOf(q, ids)
	holds := make(map[models.OrderID]Hold, len(ids))
	for _, id := range ids {
		hold := Hold{Unchecked: id > checked}
		for _, m := range matches {
			if m.waitsFor(id) {
				hold.Case, hold.Held = m.CaseID, hold.Held || !m.Deliberate
			}
		}
		holds[id] = hold
	}
	return holds, err
}
