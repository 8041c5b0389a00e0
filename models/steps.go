package models

import (
	"cmp"
	"errors"
	"slices"

	"gorm.io/gorm"
)

// step is a change of an order's status.
type step struct {
	from, to  Status
	duplicate bool      // it is only for an order that the desk has found to be a duplicate; the others are only for one that it has not
	restock   bool      // the order's goods go back on the shelf
	payments  []Payment // if there are any, the order's must be one of them
}

// allowedSteps is all that can happen to a placed order. What it does not list is refused.
func allowedSteps() map[Action]step {
	return map[Action]step{
		ActionShipped:     {from: StatusPlaced, to: StatusShipped, payments: []Payment{OnDelivery, Paid}},
		ActionExpired:     {from: StatusPlaced, to: StatusCancelled, restock: true, payments: []Payment{Unpaid}},
		ActionCancelled:   {from: StatusPlaced, to: StatusCancelled, restock: true},
		ActionReplaced:    {from: StatusPlaced, to: StatusCancelled, restock: true},
		ActionDuplicate:   {from: StatusPlaced, to: StatusCancelled, restock: true},
		ActionReturnDue:   {from: StatusShipped, to: StatusShipped},
		ActionNotReturned: {from: StatusShipped, to: StatusShipped, duplicate: true},
		ActionReturned:    {from: StatusShipped, to: StatusReturned, duplicate: true, restock: true},
	}
}

// Why an order cannot take the step that was asked for.
var (
	ErrShipped    = errors.New("the order has shipped")
	ErrCancelled  = errors.New("the order is cancelled")
	ErrNotDue     = errors.New("the order is not due back")
	ErrUnpaid     = errors.New("the order is not paid")
	ErrNotAllowed = errors.New("the order's status does not allow this")
)

// Allows returns nil if the order can take the step, and otherwise the reason why not.
func (o Order) Allows(action Action) error {
	step, listed := allowedSteps()[action]
	fits := listed && o.Status == step.from && (o.DuplicateOf != 0) == step.duplicate
	switch {
	case fits && (step.payments == nil || slices.Contains(step.payments, o.Payment)):
		return nil
	case fits && action == ActionShipped:
		return ErrUnpaid
	case step.duplicate:
		return ErrNotDue
	case o.Status == StatusCancelled:
		return ErrCancelled
	case o.Status == StatusShipped, o.Status == StatusReturned:
		return ErrShipped
	}
	return ErrNotAllowed
}

// Change is a step, with what the history of its orders says about it.
type Change struct {
	OrderEvent
	DuplicateOf OrderID // for a duplicate, the order that is kept instead
}

// Advance is the one function that changes the status of orders. It also moves their stock and writes
// their history. If any of them does not allow the step, the caller's transaction must roll back.
func Advance(tx *gorm.DB, change Change, ids ...OrderID) error {
	step := allowedSteps()[change.Action]
	for some := range slices.Chunk(ids, 500) {
		var orders []Order
		if err := tx.Select("id", "status", "duplicate_of", "payment").Find(&orders, some).Error; err != nil {
			return err
		} else if len(orders) < len(some) {
			return ErrNotFound
		}
		for _, order := range orders {
			if err := order.Allows(change.Action); err != nil {
				return err
			}
		}
		columns := []string{"status", "duplicate_of"}
		if change.Action == ActionReturned { // it stays a duplicate
			columns = columns[:1]
		}
		err := tx.Model(&Order{}).Where("id IN ?", some).Select(columns).Updates(Order{Status: step.to, DuplicateOf: change.DuplicateOf}).Error
		if err == nil && step.restock {
			err = restock(tx, some)
		}
		if err = cmp.Or(err, Record(tx, change.OrderEvent, some...)); err != nil {
			return err
		}
	}
	return nil
}

func restock(tx *gorm.DB, ids []OrderID) error {
	lines := tx.Model(&OrderLine{}).Where("order_id IN ?", ids).Session(&gorm.Session{})
	units := lines.Select("sum(quantity)").Where("order_lines.sku = products.sku")
	return tx.Model(&Product{}).Where("sku IN (?)", lines.Select("sku")).Update("stock", gorm.Expr("stock + (?)", units)).Error
}
