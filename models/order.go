package models

import (
	"gorm.io/gorm"
)

// Status is where an order stands.
type Status string

// An order goes from placed to cancelled, or to shipped and, if it was a duplicate, to returned. See steps.go.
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

// Receipt is the part of an order that never changes, and so may be cached anywhere.
type Receipt struct {
	ID       OrderID
	Digest   string
	PlacedAt Time
	Lines    Lines `gorm:"-"`
}

// Order is a placed order.
type Order struct {
	Receipt
	Delivery
	PhoneKey    string // the phone in one spelling, which costs too much to work out again
	Status      Status
	Payment     Payment
	ShopperID   ShopperID
	RequestID   string
	Fingerprint int64
	RepeatOf    OrderID // the order that the shopper knew of when placing this one
	DuplicateOf OrderID // the order that the desk kept instead
	// A shopper's correction cancels one order and places another. Each of the two names the other.
	Replaces, ReplacedBy OrderID

	StoredLines []OrderLine // GORM preloads these, and AfterFind turns them into Lines
}

// OrderLine is a row of the table order_lines.
type OrderLine struct {
	OrderID OrderID
	Line
}

// AfterFind is GORM's hook. It sorts the lines in Go, because each database sorts text in its own way.
func (o *Order) AfterFind(*gorm.DB) error {
	for _, stored := range o.StoredLines {
		o.Lines = append(o.Lines, stored.Line)
	}
	o.Lines, o.StoredLines = o.Lines.Merged(), nil
	return nil
}

// Standing is the SQL for Order.Standing.
const Standing = "(status IN ('placed', 'shipped') AND duplicate_of = 0)"

// Standing reports whether the shopper is going to end up with these goods.
func (o Order) Standing() bool {
	return (o.Status == StatusPlaced || o.Status == StatusShipped) && o.DuplicateOf == 0
}

// ReturnDue reports whether this is a duplicate that had shipped and has not come back.
func (o Order) ReturnDue() bool { return o.Status == StatusShipped && o.DuplicateOf != 0 }

// IDsOf returns the ID of each order.
func IDsOf(orders []Order) []OrderID {
	ids := make([]OrderID, len(orders))
	for i, order := range orders {
		ids[i] = order.ID
	}
	return ids
}
