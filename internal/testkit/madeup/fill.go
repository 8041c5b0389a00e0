package madeup

import (
	"context"
	"fmt"

	"gorm.io/gorm"

	"oneorder/models"
	"oneorder/models/db"
)

// Fill stores orders with the IDs from first to last, much faster than a checkout would. Each is a new
// guest's, for one of twelve products. The order with an ID goes to the person Person(who(id)).
func Fill(ctx context.Context, store *models.Store, first, last models.OrderID, who func(models.OrderID) int) error {
	const atOnce = 20_000
	const columns = "id, number, shopper_id, placed_at, name, phone, phone_key, country, address"
	for ; first <= last; first += atOnce {
		orders := db.Bulk{Given: columns, SQL: "INSERT INTO orders (" + columns + `, digest, fingerprint, total_cents, repeat_of, postcode, note)
			SELECT *, '', 0, 500, 0, '', '' FROM given`}
		lines := db.Bulk{Given: "order_id, sku", SQL: "INSERT INTO order_lines (order_id, sku, quantity, price_cents) SELECT *, 1, 500 FROM given"}
		for id := first; id <= min(last, first+atOnce-1); id++ {
			d, phoneKey := Person(who(id))
			orders.Values = append(orders.Values,
				int64(id), id.Number(), fmt.Sprintf("%026d", id), int64(store.Now()), d.Name, d.Phone, phoneKey, d.Country, d.Address)
			lines.Values = append(lines.Values, int64(id), fmt.Sprint("item-", who(id)/7%12))
		}
		if err := store.DB.Write(ctx, "filling the shop", func(tx *gorm.DB) error { return db.Run(tx, orders, lines) }); err != nil {
			return err
		}
	}
	return nil
}

// Strangers is for Fill. It gives each order a person of its own.
func Strangers(id models.OrderID) int { return int(id) }
