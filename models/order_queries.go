package models

import (
	"context"
	"slices"

	"gorm.io/gorm"
)

// PageSize is the length of every list of orders or cases.
const PageSize = 20

// OrderPage is one page of a list of orders.
type OrderPage struct {
	Orders []Order
	Next   OrderID // the order that the next page follows; zero on the last
}

// Orders starts a query for whole orders, with their lines.
func Orders(q *gorm.DB) *gorm.DB { return q.Model(&Order{}).Preload("StoredLines") }

// OrderIn reads one order inside a Read or a Write.
func OrderIn(q *gorm.DB, id OrderID) (order Order, err error) {
	err = Orders(q).Take(&order, "id = ?", id).Error
	return order, err
}

// ReceiptIn is Receipt inside a Read or a Write.
func ReceiptIn(q *gorm.DB, shopper ShopperID, requestID string) (Receipt, error) {
	var order Order
	err := Orders(q).Select("id", "digest", "placed_at").Find(&order, "shopper_id = ? AND request_id = ?", shopper, requestID).Error
	return order.Receipt, err
}

// Receipt returns the receipt of the order under a request ID, or an empty one.
func (s *Store) Receipt(ctx context.Context, shopper ShopperID, requestID string) (Receipt, error) {
	return s.DB.Get(ctx, "looking for a request ID", func(q *gorm.DB) (Receipt, error) { return ReceiptIn(q, shopper, requestID) })
}

// PlainReceipt is Receipt for an ID that was saved as a draft's PlainRequestID. Several orders may
// have that ID, and it returns the first.
func (s *Store) PlainReceipt(ctx context.Context, shopper ShopperID, requestID string) (Receipt, error) {
	return s.DB.Get(ctx, "looking for a request ID", func(q *gorm.DB) (Receipt, error) {
		var order Order
		err := Orders(q).Select("id", "digest", "placed_at").Order("id").Limit(1).
			Find(&order, "shopper_id = ? AND id IN (SELECT order_id FROM plain_requests WHERE request_id = ?)", shopper, requestID).Error
		return order.Receipt, err
	})
}

// Order returns any order. It is for staff; shoppers go through OrderOf.
func (s *Store) Order(ctx context.Context, id OrderID) (Order, error) {
	return s.DB.Get(ctx, "reading an order", func(q *gorm.DB) (Order, error) { return OrderIn(q, id) })
}

// OrderOf returns an order only to its own customer.
func (s *Store) OrderOf(ctx context.Context, c Customer, id OrderID) (Order, error) {
	order, err := s.Order(ctx, id)
	if err != nil {
		return Order{}, err
	}
	if owns, err := s.Owns(ctx, c, order.ShopperID); err != nil {
		return Order{}, err
	} else if !owns {
		return Order{}, ErrNotFound
	}
	return order, nil
}

// OrdersOf lists a customer's orders before the given one, or from the newest if that is zero.
func (s *Store) OrdersOf(ctx context.Context, c Customer, before OrderID) (OrderPage, error) {
	return s.DB.Get(ctx, "listing a customer's orders", func(q *gorm.DB) (OrderPage, error) {
		// "+ 0" keeps the planner on the shopper's index. It might otherwise walk back through all orders by ID.
		var ids []OrderID
		err := q.Model(&Order{}).Scopes(c.owns).Where("id + 0 < ?", Below(before)).Order("id + 0 DESC").Limit(PageSize+1).Pluck("id", &ids).Error
		if err != nil {
			return OrderPage{}, err
		}
		return PageOf(q, ids)
	})
}

// Below returns the ID that a page of orders stays below. For zero, the first page, no order has a greater one.
func Below(before OrderID) OrderID {
	if before == 0 {
		return numberMask
	}
	return before
}

// PageOf reads the newest of these orders. More than a page of IDs shows that there is a next page.
func PageOf(q *gorm.DB, ids []OrderID) (page OrderPage, err error) {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	if len(ids) > PageSize {
		ids = ids[len(ids)-PageSize:]
		page.Next = ids[0]
	}
	if len(ids) > 0 {
		err = Orders(q).Order("id DESC").Find(&page.Orders, ids).Error
	}
	return page, err
}

// StandingOrders counts the orders after the given one that stand.
func (s *Store) StandingOrders(ctx context.Context, after OrderID) (int, error) {
	return s.DB.Get(ctx, "counting orders", func(q *gorm.DB) (int, error) {
		var count int64
		err := q.Model(&Order{}).Where(Standing).Where("id > ?", after).Count(&count).Error
		return int(count), err
	})
}
