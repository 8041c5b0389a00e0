package models

import (
	"maps"
	"slices"

	"gorm.io/gorm"
)

// openCart is a cart as the batch has left it so far, and as it was read.
type openCart struct{ now, read Cart }

func (l *ledger) readCarts(tx *gorm.DB, jobs []*job) error {
	var owners []any
	for _, j := range jobs {
		if j.owner != "" && l.carts[j.owner] == nil {
			cart := NewCart(j.owner)
			l.carts[j.owner], owners = &openCart{cart, cart}, append(owners, string(j.owner))
		}
	}
	var cart Cart
	return bulk{"SELECT " + cartColumns + " FROM carts WHERE owner IN (", "?", ")"}.
		eachRow(tx, owners, func() { l.carts[cart.Owner] = &openCart{cart, cart} }, cart.fields()...)
}

func (l *ledger) storeCarts(tx *gorm.DB) error {
	var values []any
	for _, owner := range slices.Sorted(maps.Keys(l.carts)) {
		if c := &l.carts[owner].now; !c.equal(&l.carts[owner].read) {
			values = append(values, string(c.Owner), c.ID, string(c.Shopper), c.Lines, c.Typing, c.Presses, int64(c.LastOrder), int64(l.now))
		}
	}
	return bulk{"INSERT INTO carts (" + cartColumns + ") VALUES ", "(?, ?, ?, ?, ?, ?, ?, ?)",
		` ON CONFLICT (owner) DO UPDATE SET id = excluded.id, shopper = excluded.shopper, lines = excluded.lines,
			typing = excluded.typing, presses = excluded.presses, last_order = excluded.last_order, changed_at = excluded.changed_at`,
	}.exec(tx, values)
}
