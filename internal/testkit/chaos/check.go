//go:build unix

package main

import (
	"context"
	"database/sql"
	"fmt"
	"slices"

	"oneorder/internal/shopper"
)

// stored is the database at the end, read with plain SQL and none of the shop's code.
type stored struct {
	orders []*order // oldest first
	stock  map[string]int
	books
}

type order struct {
	number, shopper, requestID, address string
	placedAt                            int64
	cancelledAt                         sql.NullInt64
	cancelled, expired                  bool
	payment                             string
	cents                               int64
	lines                               []shopper.Line
}

func readStored(ctx context.Context, db *sql.DB) (stored, error) {
	s := stored{stock: map[string]int{}}
	var o order
	var line shopper.Line
	var price int64
	err := scan(ctx, db, `SELECT number, shopper_id, coalesce(request_id, ''), address, placed_at, status = 'cancelled',
			(SELECT min(at) FROM order_events e WHERE e.order_id = orders.id AND action IN ('cancelled', 'replaced')),
			EXISTS (SELECT 1 FROM order_events e WHERE e.order_id = orders.id AND action = 'expired'),
			payment, coalesce(price_cents, 0), coalesce(sku, ''), coalesce(quantity, 0)
		FROM orders LEFT JOIN order_lines ON order_id = id ORDER BY id, sku`, func() {
		if len(s.orders) == 0 || s.orders[len(s.orders)-1].number != o.number {
			s.orders = append(s.orders, new(o))
		}
		last := s.orders[len(s.orders)-1]
		last.lines, last.cents = append(last.lines, line), last.cents+price*int64(line.Quantity)
	}, &o.number, &o.shopper, &o.requestID, &o.address, &o.placedAt, &o.cancelled, &o.cancelledAt, &o.expired, &o.payment, &price, &line.SKU, &line.Quantity)
	if err != nil {
		return s, err
	}
	return s, scan(ctx, db, "SELECT sku, stock FROM products", func() { s.stock[line.SKU] = line.Quantity }, &line.SKU, &line.Quantity)
}

func scan(ctx context.Context, db *sql.DB, query string, got func(), into ...any) error {
	rows, err := db.QueryContext(ctx, query)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() && rows.Scan(into...) == nil { // Err reports a failed scan
		got()
	}
	return rows.Err()
}

type rule string

const (
	oneOrderPerID rule = "one order for each request ID"
	noDuplicate   rule = "duplicate"
	noneLost      rule = "lost"
	toldIsStored  rule = "what was confirmed is stored"
	stockBalances rule = "stock balances"
	noSurprise    rule = "unexpected answer"
)

type violation struct {
	rule   rule
	detail string
}

type violations []violation

func (v *violations) unless(holds bool, r rule, format string, args ...any) {
	if !holds {
		*v = append(*v, violation{r, fmt.Sprintf(format, args...)})
	}
}

func check(intents []*intent, s stored) (found violations) {
	byAddress, ids, sold := map[string][]*order{}, map[[2]string]bool{}, map[string]int{}
	for _, o := range s.orders {
		id := [2]string{o.shopper, o.requestID}
		found.unless(o.requestID == "" || !ids[id], oneOrderPerID, "%s is a second order under %s", o.number, o.requestID)
		byAddress[o.address], ids[id] = append(byAddress[o.address], o), true
		for _, line := range o.lines {
			if !o.cancelled {
				sold[line.SKU] += line.Quantity
			}
		}
	}
	for _, i := range intents {
		i.check(byAddress[i.Address], &found)
	}
	for sku, stock := range s.stock {
		found.unless(stock+sold[sku] == openingStock, stockBalances, "%s: %d in stock and %d sold", sku, stock, sold[sku])
	}
	return found
}

// check takes the orders that have the intent's address, oldest first.
func (i *intent) check(orders []*order, found *violations) {
	found.unless(len(orders) > 0, noneLost, "%s has no order", i.Address)
	for n, o := range orders {
		found.unless(slices.Equal(o.lines, i.Lines), toldIsStored, "%s has %v, not %v", o.number, o.lines, i.Lines)
		if n > 0 {
			earlier := orders[n-1]
			found.unless(earlier.cancelled && earlier.cancelledAt.Int64 <= o.placedAt, noDuplicate, "%s was placed while %s stood", o.number, earlier.number)
		}
		ranOut := o.expired && o.payment == "unpaid" // only in a run of over half an hour
		found.unless(ranOut || o.cancelled == slices.Contains(i.cancelled, o.number), toldIsStored, "%s: cancelled is %t", o.number, o.cancelled)
	}
	named := func(number string) int {
		return slices.IndexFunc(orders, func(o *order) bool { return o.number == number })
	}
	first := map[string]string{}
	for _, c := range i.confirmed {
		if first[c.requestID] == "" {
			first[c.requestID] = c.number
		}
		found.unless(first[c.requestID] == c.number, oneOrderPerID, "%s was confirmed as %s and as %s", c.requestID, first[c.requestID], c.number)
		n := named(c.number)
		found.unless(n >= 0 && slices.Contains([]string{c.requestID, ""}, orders[n].requestID), toldIsStored, "%s is not stored for %s", c.number, i.Address)
	}
	for _, number := range i.replacements {
		found.unless(number == i.replacements[0] && named(number) > 0, toldIsStored, "%s was replaced by %v", i.Address, i.replacements)
	}
	for _, number := range i.asked {
		found.unless(named(number) >= 0, toldIsStored, "a question named %s, which is not stored for %s", number, i.Address)
	}
	found.unless(len(i.surprises) == 0, noSurprise, "%s: %v", i.Address, i.surprises)
}
