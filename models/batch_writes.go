package models

import (
	"maps"
	"slices"

	"oneorder/models/db"
)

// placedOrder is an order that the batch has yet to insert.
type placedOrder struct {
	Receipt
	draft    *Draft
	repeatOf OrderID
}

// writes returns the statements that store what the batch has changed. Whatever it decided, the unique
// index on request IDs still refuses a second order, and the check on stock a negative count.
func (b *batchState) writes() []db.Bulk {
	const columns = "id, number, shopper_id, digest, fingerprint, total_cents, placed_at, repeat_of, " +
		"phone_key, name, phone, country, address, postcode, note, payment"
	orders := db.Bulk{
		Given: "request_id, frequent, " + columns, Values: make([]any, 0, 18*len(b.placed)),
		SQL: "INSERT INTO orders (request_id, frequent, " + columns + ") SELECT nullif(request_id, ''), frequent, " + columns + " FROM given",
	}
	lines := db.Bulk{
		Given: "order_id, sku, quantity, price_cents", Values: make([]any, 0, 4*len(b.placed)),
		SQL: "INSERT INTO order_lines (order_id, sku, quantity, price_cents) SELECT * FROM given",
	}
	plain := db.Bulk{Given: "order_id, request_id", SQL: "INSERT INTO plain_requests (order_id, request_id) SELECT * FROM given"}
	// A card order enters the outbox with its own commit, so it expires even if nothing else ever happens.
	cards := db.Bulk{Given: "order_id, due_at", SQL: "INSERT INTO payments (order_id, due_at) SELECT * FROM given"}
	for _, o := range b.placed {
		d := o.draft
		if d.ByCard {
			cards.Values = append(cards.Values, int64(o.ID), int64(o.PlacedAt.Add(PayWithin)))
		}
		if d.PlainRequestID != "" {
			plain.Values = append(plain.Values, int64(o.ID), d.PlainRequestID)
		}
		orders.Values = append(orders.Values, d.RequestID, b.frequent[d.Shopper], int64(o.ID), o.ID.Number(), string(d.Shopper), d.Digest, d.Fingerprint,
			o.Lines.TotalCents(), int64(o.PlacedAt), int64(o.repeatOf), d.PhoneKey,
			d.Name, d.Phone, d.Country, d.Address, d.Postcode, d.Note, string(d.Payment()))
		for _, line := range o.Lines {
			lines.Values = append(lines.Values, int64(o.ID), line.SKU, int64(line.Quantity), line.PriceCents)
		}
	}
	writes := []db.Bulk{b.markFrequent(), orders, lines, plain, cards, b.writeStock(), b.writeCarts()}
	if b.probed {
		writes = append(writes, db.Bulk{SQL: "UPDATE settings SET probes = probes + 1"})
	}
	return writes
}

func (b *batchState) writeStock() db.Bulk {
	write := db.Bulk{Given: "sku, sold", SQL: "UPDATE products SET stock = stock - sold FROM given WHERE products.sku = given.sku"}
	for _, sku := range slices.Sorted(maps.Keys(b.shelves)) {
		if shelf := b.shelves[sku]; shelf != nil && shelf.sold > 0 {
			write.Values = append(write.Values, sku, int64(shelf.sold))
		}
	}
	return write
}

func (b *batchState) writeCarts() db.Bulk {
	write := db.Bulk{
		Given: cartColumns,
		// Without a WHERE, SQLite would take ON for the start of a join's condition.
		SQL: "INSERT INTO carts (" + cartColumns + `) SELECT * FROM given WHERE TRUE
			ON CONFLICT (owner) DO UPDATE SET id = excluded.id, shopper = excluded.shopper, lines = excluded.lines,
			typing = excluded.typing, presses = excluded.presses, last_order = excluded.last_order, changed_at = excluded.changed_at`,
	}
	for _, owner := range slices.Sorted(maps.Keys(b.carts)) {
		if c := &b.carts[owner].now; !c.equal(&b.carts[owner].read) {
			write.Values = append(write.Values,
				string(c.Owner), c.ID, string(c.Shopper), c.Lines.String(), c.Typing.stored(), c.Presses, int64(c.LastOrder), int64(b.now))
		}
	}
	return write
}
