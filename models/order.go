package models

import (
	"context"
	"slices"

	"gorm.io/gorm"
)

// Status is where an order stands.
type Status string

// An order goes from placed to cancelled, or to shipped and, if it was a duplicate, to returned.
const (
	StatusPlaced    Status = "placed"
	StatusShipped   Status = "shipped"
	StatusCancelled Status = "cancelled"
	StatusReturned  Status = "returned"
)

// Delivery is what the shopper typed, trimmed.
type Delivery struct {
	Name, Phone, Country, Address, Postcode, Note string
}

// Keys are normalised copies of the delivery details, for comparing and searching.
type Keys struct {
	NameKey, PhoneKey string
	AddressKey        int64
}

// Receipt is the part of an order that never changes, and so may be cached anywhere.
type Receipt struct {
	ID       OrderID
	Digest   string
	PlacedAt Time
	Lines    Lines
}

// Order is a placed order.
type Order struct {
	Receipt
	Delivery
	Keys
	Status      Status
	ShopperID   ShopperID
	RequestID   string
	Fingerprint int64
	RepeatOf    OrderID // the order that the shopper knew of when placing this one
	DuplicateOf OrderID // the order that the desk kept instead
	// A shopper's correction cancels one order and places another. Each of the two names the other.
	Replaces, ReplacedBy OrderID
}

// standing is the SQL for Order.Standing.
const standing = "(status IN ('placed', 'shipped') AND duplicate_of = 0)"

// Standing reports whether the shopper is going to end up with these goods.
func (o Order) Standing() bool {
	return (o.Status == StatusPlaced || o.Status == StatusShipped) && o.DuplicateOf == 0
}

// ReturnDue reports whether this is a duplicate that had shipped and has not come back.
func (o Order) ReturnDue() bool { return o.Status == StatusShipped && o.DuplicateOf != 0 }

// OrderPage is a list of orders, newest first.
type OrderPage struct {
	Orders []Order
	Next   OrderID // pass it as "before" for the next page; zero on the last
}

// PageSize is the length of every list of orders or cases.
const PageSize = 20

// Receipt returns the receipt of the order under a request ID, or an empty one.
func (s *Store) Receipt(ctx context.Context, shopper ShopperID, requestID string) (r Receipt, err error) {
	err = s.read(ctx, func(db *gorm.DB) error {
		r, err = receiptOf(db, shopper, requestID)
		return err
	})
	return r, err
}

func receiptOf(db *gorm.DB, shopper ShopperID, requestID string) (r Receipt, err error) {
	var line Line
	err = eachRow(db.Raw(`SELECT id, digest, placed_at, sku, quantity, price_cents
		FROM orders JOIN order_lines ON order_id = id WHERE shopper_id = ? AND request_id = ?`, string(shopper), requestID),
		func() { r.Lines = append(r.Lines, line) },
		&r.ID, &r.Digest, &r.PlacedAt, &line.SKU, &line.Quantity, &line.PriceCents)
	r.Lines = r.Lines.Merged()
	return r, err
}

// Order returns any order. It is for staff; shoppers go through OrderOf.
func (s *Store) Order(ctx context.Context, id OrderID) (order Order, err error) {
	err = s.read(ctx, func(db *gorm.DB) error {
		order, err = loadOrder(db, id)
		return err
	})
	return order, err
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
func (s *Store) OrdersOf(ctx context.Context, c Customer, before OrderID) (page OrderPage, err error) {
	err = s.read(ctx, func(db *gorm.DB) error {
		shoppers, err := c.shoppers(db)
		if err != nil {
			return err
		}
		var ids []OrderID
		for _, shopper := range shoppers { // one query each, so that each can stop after a page
			more, err := newestIDs(db, before, "shopper_id = ?", string(shopper))
			if err != nil {
				return err
			}
			ids = append(ids, more...)
		}
		page, err = loadPage(db, ids)
		return err
	})
	return page, err
}

// newestIDs returns one page of IDs and one more, which shows that there is a next page.
func newestIDs(db *gorm.DB, before OrderID, where string, args ...any) ([]OrderID, error) {
	if before == 0 {
		before = numberMask
	}
	return column[OrderID](db.Raw("SELECT id FROM orders WHERE "+where+" AND id < ? ORDER BY id DESC LIMIT ?",
		append(args, before, PageSize+1)...))
}

func loadPage(db *gorm.DB, ids []OrderID) (page OrderPage, err error) {
	slices.Sort(ids)
	if ids = slices.Compact(ids); len(ids) > PageSize {
		ids = ids[len(ids)-PageSize:]
		page.Next = ids[0]
	}
	page.Orders, err = loadOrders(db, ids)
	slices.Reverse(page.Orders)
	return page, err
}

func loadOrder(db *gorm.DB, id OrderID) (Order, error) {
	orders, err := loadOrders(db, []OrderID{id})
	if err != nil {
		return Order{}, err
	} else if len(orders) == 0 {
		return Order{}, ErrNotFound
	}
	return orders[0], nil
}

// loadOrders returns the orders that exist, oldest first, with their lines.
func loadOrders(db *gorm.DB, ids []OrderID) ([]Order, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	orders := make([]Order, 0, len(ids))
	index := make(map[OrderID]int, len(ids))
	var o Order
	err := eachRow(db.Raw(`SELECT id, status, shopper_id, coalesce(request_id, ''), digest, fingerprint, placed_at,
			repeat_of, duplicate_of, replaces, replaced_by, name_key, phone_key, address_key, name, phone, country, address, postcode, note
		FROM orders WHERE id IN ? ORDER BY id`, ids),
		func() { index[o.ID], orders = len(orders), append(orders, o) },
		&o.ID, &o.Status, &o.ShopperID, &o.RequestID, &o.Digest, &o.Fingerprint, &o.PlacedAt,
		&o.RepeatOf, &o.DuplicateOf, &o.Replaces, &o.ReplacedBy, &o.NameKey, &o.PhoneKey, &o.AddressKey,
		&o.Name, &o.Phone, &o.Country, &o.Address, &o.Postcode, &o.Note)
	if err != nil {
		return nil, err
	}
	var line Line
	err = eachRow(db.Raw("SELECT order_id, sku, quantity, price_cents FROM order_lines WHERE order_id IN ?", ids),
		func() {
			if i, ok := index[o.ID]; ok { // an order may have been committed between the two queries
				orders[i].Lines = append(orders[i].Lines, line)
			}
		},
		&o.ID, &line.SKU, &line.Quantity, &line.PriceCents)
	for i := range orders {
		orders[i].Lines = orders[i].Lines.Merged() // a database may sort text in its own way
	}
	return orders, err
}
