package desk

import (
	"strings"

	"gorm.io/gorm"

	"oneorder/models"
	"oneorder/models/db"
	"oneorder/models/desk/matchindex"
)

// entry is what the checker needs to know of an order. Its keys are in the order of SameCustomer,
// SamePhone and SameAddress.
type entry struct {
	matchindex.Entry
	repeatOf models.OrderID
	shopper  models.ShopperID
	account  models.ShopperID // that the shopper is, or is linked to; empty for a plain guest
	standing bool
}

// readEntries returns the orders from first to last, oldest first. It feeds the match index with every
// order that is placed, so it scans the rows by hand.
func readEntries(q *gorm.DB, first, last models.OrderID) ([]*entry, error) {
	var entries []*entry
	var e entry
	var addressKey int64
	var skus string
	err := db.Run(q, db.Bulk{
		SQL: `SELECT id, repeat_of, shopper_id, placed_at, ` + models.Standing + `, name_key, phone_key, address_key,
				coalesce((SELECT account_id FROM guest_links WHERE guest_id = shopper_id),
					(SELECT accounts.id FROM accounts WHERE accounts.id = shopper_id), ''),
				(SELECT coalesce(string_agg(sku, $1), '') FROM order_lines WHERE order_id = orders.id)
			FROM orders WHERE id BETWEEN $2 AND $3 ORDER BY id`,
		Values: []any{"\n", int64(first), int64(last)},
		Into:   []any{&e.ID, &e.repeatOf, &e.shopper, &e.PlacedAt, &e.standing, &e.Name, &e.Phone, &addressKey, &e.account, &skus},
		Each: func() {
			e.Keys = [3]matchindex.Key{matchindex.KeyOf(string(e.shopper)), matchindex.KeyOf(e.Phone), matchindex.Key(addressKey)}
			e.Products = nil
			for sku := range strings.SplitSeq(skus, "\n") {
				e.Products = append(e.Products, matchindex.Product(matchindex.KeyOf(sku)))
			}
			entries = append(entries, new(e))
		},
	})
	return entries, err
}
