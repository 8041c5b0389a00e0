package models

import (
	"cmp"
	"context"
	"errors"

	"gorm.io/gorm"
)

// Why an order cannot take the step that was asked for.
var (
	ErrShipped   = errors.New("the order has shipped")
	ErrCancelled = errors.New("the order is cancelled")
	ErrUnchecked = errors.New("the order has not been checked for duplicates yet")
	ErrHeld      = errors.New("the order is in an open case")
	ErrNotDue    = errors.New("the order is not due back")
)

// Cancel cancels an order that has not shipped, and returns its stock, once however often it is called.
func (s *Store) Cancel(ctx context.Context, id OrderID, by Actor) error {
	return s.advance(ctx, id, StatusCancelled, func(tx *gorm.DB, o Order) error {
		if o.Status != StatusPlaced {
			return ErrShipped
		}
		return s.cancel(tx, o, by, ActionCancelled)
	})
}

func (s *Store) cancel(tx *gorm.DB, o Order, by Actor, why Action) error {
	if err := restock(tx, "?", o.ID); err != nil {
		return err
	}
	return s.setStatus(tx, o.ID, StatusCancelled, by, why)
}

// Ship marks an order as shipped, if the desk has checked it and no open case holds it.
func (s *Store) Ship(ctx context.Context, id OrderID, by Actor) error {
	return s.advance(ctx, id, StatusShipped, func(tx *gorm.DB, o Order) error {
		switch o.Status {
		case StatusCancelled:
			return ErrCancelled
		case StatusReturned:
			return ErrShipped
		}
		holds, err := holdsOn(tx, []OrderID{id})
		if err = cmp.Or(err, holds[id].Err()); err != nil {
			return err
		}
		return s.setStatus(tx, id, StatusShipped, by, ActionShipped)
	})
}

// TakeBack restocks a duplicate that had shipped and has now come back.
func (s *Store) TakeBack(ctx context.Context, id OrderID, by Actor) error {
	return s.advance(ctx, id, StatusReturned, func(tx *gorm.DB, o Order) error {
		if !o.ReturnDue() {
			return ErrNotDue
		}
		if err := restock(tx, "?", id); err != nil {
			return err
		}
		return s.setStatus(tx, id, StatusReturned, by, ActionReturned)
	})
}

// advance runs a step that moves an order to a status. An order that is there already is left alone,
// which makes every step safe to repeat; the write lock makes it safe to race.
func (s *Store) advance(ctx context.Context, id OrderID, to Status, step func(*gorm.DB, Order) error) error {
	return s.write(ctx, func(tx *gorm.DB) error {
		order, err := loadOrder(tx, id)
		if err != nil || order.Status == to {
			return err
		}
		return step(tx, order)
	})
}

func (s *Store) setStatus(tx *gorm.DB, id OrderID, to Status, by Actor, why Action) error {
	if err := tx.Table("orders").Where("id = ?", id).Update("status", to).Error; err != nil {
		return err
	}
	if err := tx.Create(&OrderEvent{OrderID: id, At: s.now(), Actor: by, Action: why}).Error; err != nil {
		return err
	}
	return s.reviewCaseOf(tx, id, by)
}

// restock puts back the goods of the orders that the SQL lists.
func restock(tx *gorm.DB, orderIDs string, args ...any) error {
	return tx.Exec(`UPDATE products SET stock = stock + back.units
		FROM (SELECT sku, sum(quantity) AS units FROM order_lines WHERE order_id IN (`+orderIDs+`) GROUP BY sku) AS back
		WHERE products.sku = back.sku`, args...).Error
}
