package models

import "oneorder/models/db"

// A returning shopper's order lands on a random page of every index that starts with the shopper, and
// writing that page is much of the order's cost. So most orders are only in the unique index, and the
// search for a look-alike reads the shopper's few rows. A shopper who has more than fewOrders is
// frequent: all their orders are marked, which puts them in the index orders_look_alike as well.
const fewOrders = "8"

// lastAlike is the SQL for the ID of a shopper's last order with given.fingerprint that is not cancelled.
// In this file, "+ 0" and each ORDER BY keep PostgreSQL on the shopper's index. It might otherwise read
// through all orders, expecting an early hit.
func lastAlike(shopper string) string {
	alike := "FROM orders WHERE shopper_id = " + shopper + " AND fingerprint = given.fingerprint AND status <> 'cancelled'"
	return "CASE WHEN " + isMarked(shopper) + " THEN (SELECT max(id) " + alike + " AND frequent) ELSE (SELECT max(id + 0) " + alike + ") END"
}

func isMarked(shopper string) string {
	return "(SELECT 1 FROM orders WHERE frequent AND shopper_id = " + shopper + " ORDER BY fingerprint LIMIT 1) IS NOT NULL"
}

// readFrequent finds the drafts' frequent shoppers, and whether their earlier orders are marked yet.
func (b *batchState) readFrequent(drafts []*Draft) db.Bulk {
	var shopper ShopperID
	var marked bool
	read := db.Bulk{
		Given: "shopper", Values: make([]any, len(drafts)),
		SQL: "SELECT shopper, " + isMarked("shopper") + ` FROM given
			WHERE (SELECT 1 FROM orders WHERE shopper_id = shopper ORDER BY request_id LIMIT 1 OFFSET ` + fewOrders + ") IS NOT NULL",
		Into: []any{&shopper, &marked},
		Each: func() {
			if !marked && !b.frequent[shopper] {
				b.unmarked = append(b.unmarked, shopper)
			}
			b.frequent[shopper] = true
		},
	}
	for i, d := range drafts {
		read.Values[i] = string(d.Shopper)
	}
	return read
}

// markFrequent marks the earlier orders of the shoppers who have just become frequent.
func (b *batchState) markFrequent() db.Bulk {
	write := db.Bulk{Given: "shopper", SQL: "UPDATE orders SET frequent = TRUE WHERE shopper_id IN (SELECT shopper FROM given)"}
	for _, shopper := range b.unmarked {
		write.Values = append(write.Values, string(shopper))
	}
	return write
}
