package models

import (
	"slices"

	"oneorder/models/db"
)

// batchState is one batch's copy of the rows that it needs. It is read under the write lock, changed in
// memory as each job is decided (decide.go), and then written back (batch_writes.go). No read depends on
// another's result, so all of them can go to the database together.
type batchState struct {
	now        Time
	lastID     OrderID
	generation string
	shelves    map[string]*shelf       // nil for a product that is gone or hidden
	carts      map[ShopperID]*openCart // by owner
	accounts   map[ShopperID]ShopperID // of the guests that are linked to one
	frequent   map[ShopperID]bool      // see look_alike.go
	unmarked   []ShopperID             // those who have just become frequent

	byID      map[OrderID]*knownOrder
	byRequest map[request]*knownOrder
	byLook    map[look]*knownOrder // the last that is not cancelled

	placed []placedOrder
	probed bool
}

type shelf struct {
	priceCents  int64
	stock, sold int
}

func (s *shelf) left() int { return s.stock - s.sold }

// openCart is a cart as the batch has left it so far, and as it was read.
type openCart struct{ now, read Cart }

// knownOrder is as much of an order as it takes to decide another.
type knownOrder struct {
	Receipt
	request
	account     ShopperID // that its guest is linked to, if any
	fingerprint int64
	status      Status
}

func (o *knownOrder) belongsTo(customer ShopperID) bool {
	return customer == o.shopper || customer == o.account
}

type request struct {
	shopper ShopperID
	id      string
}

type look struct {
	customer    ShopperID
	fingerprint int64
}

func newBatchState(size int) *batchState {
	return &batchState{
		shelves: map[string]*shelf{}, carts: map[ShopperID]*openCart{}, accounts: map[ShopperID]ShopperID{}, frequent: map[ShopperID]bool{},
		byID: make(map[OrderID]*knownOrder, size), byRequest: make(map[request]*knownOrder, size), byLook: make(map[look]*knownOrder, size),
	}
}

// reads returns the statements that fill the state in.
func (b *batchState) reads(jobs []*job) []db.Bulk {
	var drafts []*Draft
	for _, j := range jobs {
		if j.draft != nil {
			drafts = append(drafts, j.draft)
		}
	}
	if drafts == nil {
		return []db.Bulk{b.readCarts(jobs)}
	}
	return append(b.readEarlierOrders(drafts), b.readCarts(jobs), b.readShelves(drafts), b.readLinks(drafts), b.readFrequent(drafts), db.Bulk{
		SQL:  "SELECT generation, coalesce((SELECT max(id) FROM orders WHERE id > order_id_floor), order_id_floor) FROM settings",
		Into: []any{&b.generation, &b.lastID},
	})
}

func (b *batchState) readShelves(drafts []*Draft) db.Bulk {
	var sku string
	var found shelf
	read := db.Bulk{
		Given: "sku", SQL: "SELECT sku, price_cents, stock FROM products WHERE sku IN (SELECT sku FROM given) AND NOT hidden",
		Into: []any{&sku, &found.priceCents, &found.stock}, Each: func() { b.shelves[sku] = new(found) },
	}
	for _, d := range drafts {
		for _, line := range d.Lines {
			if _, listed := b.shelves[line.SKU]; !listed {
				b.shelves[line.SKU], read.Values = nil, append(read.Values, line.SKU)
			}
		}
	}
	return read
}

const cartColumns = "owner, id, shopper, lines, typing, presses, last_order, changed_at"

func (b *batchState) readCarts(jobs []*job) db.Bulk {
	var c Cart
	read := db.Bulk{
		Given: "owner", SQL: "SELECT " + cartColumns + " FROM carts WHERE owner IN (SELECT owner FROM given)",
		Into: []any{&c.Owner, &c.ID, &c.Shopper, &c.Lines, &c.Typing, &c.Presses, &c.LastOrder, &c.ChangedAt},
		Each: func() { b.carts[c.Owner] = &openCart{c, c} },
	}
	for _, j := range jobs {
		if j.owner != "" && b.carts[j.owner] == nil {
			empty := NewCart(j.owner)
			b.carts[j.owner], read.Values = &openCart{empty, empty}, append(read.Values, string(j.owner))
		}
	}
	return read
}

// readLinks matters only if an account's draft could meet an order of one of its guests within this batch.
func (b *batchState) readLinks(drafts []*Draft) db.Bulk {
	var guest, account ShopperID
	read := db.Bulk{
		Given: "shopper", SQL: "SELECT guest_id, account_id FROM guest_links WHERE guest_id IN (SELECT shopper FROM given)",
		Into: []any{&guest, &account}, Each: func() { b.accounts[guest] = account },
	}
	if slices.ContainsFunc(drafts, func(d *Draft) bool { return d.Customer.Account }) {
		for _, d := range drafts {
			read.Values = append(read.Values, string(d.Shopper))
		}
	}
	return read
}

// readEarlierOrders finds, for each draft, the order under its request ID, its customer's last
// look-alike, and the order that it says it repeats.
func (b *batchState) readEarlierOrders(drafts []*Draft) []db.Bulk {
	own := b.readOrders("shopper, request, customer, fingerprint", `
		SELECT (SELECT id FROM orders WHERE shopper_id = shopper AND request_id = request) FROM given
		UNION ALL SELECT `+lastAlike("customer")+" FROM given")
	ofGuests := b.readOrders("customer, fingerprint", "SELECT "+lastAlike("guest_id")+" FROM given JOIN guest_links ON account_id = customer")
	repeated := b.readOrders("repeated", "SELECT repeated FROM given")
	for _, d := range drafts {
		if d.LookUp || d.Ask {
			own.Values = append(own.Values, string(d.Shopper), d.RequestID, string(d.Customer.ID), d.Fingerprint)
		}
		if d.Ask && d.Customer.Account {
			ofGuests.Values = append(ofGuests.Values, string(d.Customer.ID), d.Fingerprint)
		}
		if d.RepeatOf != 0 {
			repeated.Values = append(repeated.Values, int64(d.RepeatOf))
		}
	}
	return []db.Bulk{own, ofGuests, repeated}
}

// readOrders gets one row for each line of the orders whose IDs the query lists.
func (b *batchState) readOrders(given, ids string) db.Bulk {
	var o knownOrder
	var line Line
	return db.Bulk{
		Given: given,
		SQL: `SELECT id, shopper_id, coalesce((SELECT account_id FROM guest_links WHERE guest_id = shopper_id), ''),
				coalesce(request_id, ''), fingerprint, status, digest, placed_at, sku, quantity, price_cents
			FROM orders JOIN order_lines ON order_id = id WHERE id IN (` + ids + ")",
		Into: []any{&o.ID, &o.shopper, &o.account, &o.id, &o.fingerprint, &o.status, &o.Digest, &o.PlacedAt, &line.SKU, &line.Quantity, &line.PriceCents},
		Each: func() {
			if b.byID[o.ID] == nil {
				b.enter(new(o))
			}
			if known := b.byID[o.ID]; known.Lines.index(line.SKU) < 0 { // two reads may find one order
				known.Lines = append(known.Lines, line).Merged()
			}
		},
	}
}

// enter files an order under its shopper and under that shopper's account. "Last" goes by ID, because
// the clocks of two instances may disagree.
func (b *batchState) enter(o *knownOrder) {
	b.byID[o.ID], b.byRequest[o.request] = o, o
	for _, customer := range []ShopperID{o.shopper, o.account} {
		key := look{customer, o.fingerprint}
		if last := b.byLook[key]; customer != "" && o.status != StatusCancelled && (last == nil || last.ID < o.ID) {
			b.byLook[key] = o
		}
	}
}
