package models

import (
	"database/sql"
	"maps"
	"slices"

	"gorm.io/gorm"
)

// ledger is all that one batch needs from the database, read in a few statements under the write
// lock, and all that it will write.
type ledger struct {
	now       Time
	lastID    OrderID
	shelves   map[string]*shelf // nil for a product that is gone
	accounts  map[ShopperID][]ShopperID
	byID      map[OrderID]*Order
	byRequest map[request]*Order
	byLook    map[look]*Order
	carts     map[ShopperID]*openCart
	placed    []*Order
}

type shelf struct {
	priceCents  int64
	stock, sold int
}

func (s *shelf) left() int { return s.stock - s.sold }

type request struct {
	shopper ShopperID
	id      string
}

type look struct {
	shopper     ShopperID
	fingerprint int64
}

func (s *Store) openLedger(tx *gorm.DB, jobs []*job) (*ledger, error) {
	var drafts []*Draft
	for _, j := range jobs {
		if j.draft != nil {
			drafts = append(drafts, j.draft)
		}
	}
	l := &ledger{
		now:       s.now(),
		shelves:   map[string]*shelf{},
		accounts:  map[ShopperID][]ShopperID{},
		byID:      make(map[OrderID]*Order, len(drafts)),
		byRequest: make(map[request]*Order, len(drafts)),
		byLook:    make(map[look]*Order, len(drafts)),
		carts:     map[ShopperID]*openCart{},
	}
	if err := l.readCarts(tx, jobs); err != nil || drafts == nil {
		return l, err
	}
	var err error
	if l.lastID, err = s.lastOrderID(tx); err != nil {
		return nil, err
	}
	if err := l.readShelves(tx, drafts); err != nil {
		return nil, err
	}
	return l, l.readEarlierOrders(tx, drafts)
}

func (l *ledger) readShelves(tx *gorm.DB, drafts []*Draft) error {
	var skus []any
	for _, d := range drafts {
		for _, line := range d.Lines {
			if _, listed := l.shelves[line.SKU]; !listed {
				l.shelves[line.SKU], skus = nil, append(skus, line.SKU)
			}
		}
	}
	var sku string
	var found shelf
	return bulk{"SELECT sku, price_cents, stock FROM products WHERE sku IN (", "?", ")"}.
		eachRow(tx, skus, func() { l.shelves[sku] = new(found) }, &sku, &found.priceCents, &found.stock)
}

// readEarlierOrders finds, for each draft, the order under its request ID, its last look-alike, and
// the order that it says it repeats.
func (l *ledger) readEarlierOrders(tx *gorm.DB, drafts []*Draft) (err error) {
	var ids []OrderID
	wanted := make([]any, 0, 3*len(drafts))
	for _, d := range drafts {
		if d.RequestID == "" && !d.Ask {
			continue
		}
		if d.Customer.Account && l.accounts[d.Customer.ID] == nil {
			if l.accounts[d.Customer.ID], err = d.Customer.shoppers(tx); err != nil {
				return err
			}
		}
		for _, shopper := range l.shoppersOf(d) {
			wanted = append(wanted, string(shopper), d.RequestID, d.Fingerprint)
		}
		if d.RepeatOf != 0 {
			ids = append(ids, d.RepeatOf)
		}
	}
	var same, alike sql.Null[OrderID]
	err = bulk{`SELECT same, alike FROM (SELECT
			(SELECT id FROM orders WHERE shopper_id = column1 AND request_id = column2) AS same,
			(SELECT id FROM orders WHERE shopper_id = column1 AND fingerprint = column3 AND status <> 'cancelled'
				ORDER BY id DESC LIMIT 1) AS alike
		FROM (VALUES `, "(?, ?, CAST(? AS BIGINT))", `) AS drafts) AS found WHERE same IS NOT NULL OR alike IS NOT NULL`,
	}.eachRow(tx, wanted, func() { ids = append(ids, same.V, alike.V) }, &same, &alike)
	if err != nil {
		return err
	}
	slices.Sort(ids)
	orders, err := loadOrders(tx, slices.Compact(ids))
	for i := range orders {
		l.enter(&orders[i])
	}
	return err
}

func (l *ledger) shoppersOf(d *Draft) []ShopperID {
	if linked := l.accounts[d.Customer.ID]; linked != nil {
		return linked
	}
	return []ShopperID{d.Shopper}
}

// enter must be called oldest first, so that byLook ends on the last order.
func (l *ledger) enter(o *Order) {
	l.byID[o.ID] = o
	l.byRequest[request{o.ShopperID, o.RequestID}] = o
	if o.Status != StatusCancelled {
		l.byLook[look{o.ShopperID, o.Fingerprint}] = o
	}
}

// store writes the orders, their lines, the carts and the stock. Should anything but this package have written
// meanwhile, the unique index and the check on stock still refuse a second order or a negative count.
func (l *ledger) store(tx *gorm.DB) error {
	orders, lines := make([]any, 0, 18*len(l.placed)), make([]any, 0, 4*len(l.placed))
	for _, o := range l.placed {
		orders = append(orders, int64(o.ID), o.ID.Number(), string(o.ShopperID), o.RequestID, o.Digest, o.Fingerprint,
			o.Lines.TotalCents(), int64(o.PlacedAt), int64(o.RepeatOf), o.NameKey, o.PhoneKey, o.AddressKey,
			o.Name, o.Phone, o.Country, o.Address, o.Postcode, o.Note)
		for _, line := range o.Lines {
			lines = append(lines, int64(o.ID), line.SKU, int64(line.Quantity), line.PriceCents)
		}
	}
	var sales []any
	for _, sku := range slices.Sorted(maps.Keys(l.shelves)) {
		if shelf := l.shelves[sku]; shelf != nil && shelf.sold > 0 {
			sales = append(sales, sku, int64(shelf.sold))
		}
	}
	err := bulk{`INSERT INTO orders (id, number, shopper_id, request_id, digest, fingerprint, total_cents, placed_at,
		repeat_of, name_key, phone_key, address_key, name, phone, country, address, postcode, note) VALUES `,
		"(?, ?, ?, nullif(?, ''), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", ""}.exec(tx, orders)
	if err != nil {
		return err
	}
	err = bulk{"INSERT INTO order_lines (order_id, sku, quantity, price_cents) VALUES ", "(?, ?, ?, ?)", ""}.exec(tx, lines)
	if err != nil {
		return err
	}
	if err := l.storeCarts(tx); err != nil {
		return err
	}
	return bulk{"UPDATE products SET stock = stock - column2 FROM (VALUES ", "(?, CAST(? AS BIGINT))",
		") AS sales WHERE sku = column1"}.exec(tx, sales)
}
