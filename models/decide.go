package models

import (
	"slices"
	"time"
)

// LookAlikeWindow is how long after an order the same order gets a question.
const LookAlikeWindow = 2 * time.Hour

// decide is the shop's rule for one draft. A placed order enters the ledger at once, so the rest of
// the batch is decided against it.
func (l *ledger) decide(d *Draft) Decision {
	if earlier, ok := l.byRequest[request{d.Shopper, d.RequestID}]; ok && d.RequestID != "" {
		return Repeat(earlier.Receipt, d.Digest)
	}
	if d.CartID != "" && d.CartID != l.carts[d.Customer.ID].now.ID {
		return Decision{Outcome: Stale}
	}
	if d.Expired {
		return Decision{Outcome: Expired}
	}
	if twin := l.lookAlike(d); twin != nil && twin.ID != d.RepeatOf && l.now < twin.PlacedAt.add(LookAlikeWindow) {
		return Decision{Outcome: Ask, Receipt: twin.Receipt}
	}

	lines := slices.Clone(d.Lines)
	for i, line := range lines {
		shelf := l.shelves[line.SKU]
		if shelf == nil {
			return Decision{Outcome: Changed, SKU: line.SKU}
		}
		lines[i].PriceCents = shelf.priceCents
	}
	if total := lines.TotalCents(); d.ShownCents != nil && *d.ShownCents != total || d.ByForm && !slices.Equal(lines, d.Lines) {
		return Decision{Outcome: Changed, TotalCents: total}
	}
	for _, line := range lines {
		if left := l.shelves[line.SKU].left(); left < line.Quantity {
			return Decision{Outcome: SoldOut, SKU: line.SKU, Stock: left}
		}
	}
	return Decision{Outcome: Placed, Receipt: l.place(d, lines)}
}

// lookAlike returns the customer's last uncancelled order with this fingerprint. "Last" goes by ID,
// because the clocks of two instances may disagree.
func (l *ledger) lookAlike(d *Draft) (last *Order) {
	if !d.Ask {
		return nil
	}
	for _, shopper := range l.shoppersOf(d) {
		if twin := l.byLook[look{shopper, d.Fingerprint}]; twin != nil && (last == nil || twin.ID > last.ID) {
			last = twin
		}
	}
	return last
}

func (l *ledger) place(d *Draft, lines Lines) Receipt {
	l.lastID++
	order := &Order{
		Receipt:  Receipt{ID: l.lastID, Digest: d.Digest, PlacedAt: l.now, Lines: lines},
		Delivery: d.Delivery, Keys: d.Keys, Status: StatusPlaced,
		ShopperID: d.Shopper, RequestID: d.RequestID, Fingerprint: d.Fingerprint,
	}
	// The desk does not hold a deliberate repeat, so one cannot claim to repeat a stranger's order.
	if known := l.byID[d.RepeatOf]; known != nil && slices.Contains(l.shoppersOf(d), known.ShopperID) {
		order.RepeatOf = known.ID
	}
	for _, line := range lines {
		l.shelves[line.SKU].sold += line.Quantity
	}
	if d.ByForm {
		cart := &l.carts[d.Customer.ID].now
		cart.LastOrder = order.ID
		if len(d.FromCart) > 0 {
			cart.Spend(d.FromCart)
		}
	}
	l.enter(order)
	l.placed = append(l.placed, order)
	return order.Receipt
}
