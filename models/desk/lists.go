package desk

import (
	"context"
	"time"

	"gorm.io/gorm"

	"oneorder/models"
)

// List is one of the desk's standing lists of orders.
type List string

// The lists.
const (
	AllOrders List = ""
	ToShip    List = "ship"
	ToReturn  List = "return"
)

// ListOrders returns the page of a list that follows the given order, or the first page for zero.
// ToShip is oldest first, so that nobody waits behind later orders. It leaves out the card orders
// that are not paid. The others are newest first.
func (d *Desk) ListOrders(ctx context.Context, list List, last models.OrderID) (models.OrderPage, error) {
	return d.store.DB.Get(ctx, "listing orders", func(q *gorm.DB) (page models.OrderPage, err error) {
		q = models.Orders(q)
		switch list { // each condition is that of a partial index
		case ToShip:
			q = q.Where("status = 'placed' AND payment IN ('', 'paid') AND id > ?", last).Order("id")
		case ToReturn:
			q = q.Where("status = 'shipped' AND duplicate_of <> 0 AND id < ?", models.Below(last)).Order("id DESC")
		default:
			q = q.Where("id < ?", models.Below(last)).Order("id DESC")
		}
		err = q.Limit(models.PageSize + 1).Find(&page.Orders).Error
		if len(page.Orders) > models.PageSize {
			page.Orders = page.Orders[:models.PageSize]
			page.Next = page.Orders[models.PageSize-1].ID
		}
		return page, err
	})
}

// JustShipped reports whether this agent has shipped the order in the last few minutes.
func (d *Desk) JustShipped(ctx context.Context, id models.OrderID, by models.Actor) (bool, error) {
	since := d.store.Now().Add(-5 * time.Minute)
	return d.store.DB.Get(ctx, "looking for a shipment", func(q *gorm.DB) (bool, error) {
		var events int64
		err := q.Model(&models.OrderEvent{}).
			Where("order_id = ? AND action = ? AND actor = ? AND at >= ?", id, models.ActionShipped, by, since).Count(&events).Error
		return events > 0, err
	})
}
