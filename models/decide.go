package models

import (
	"slices"
	"time"
)

// LookAlikeWindow is how long after an order the same order gets a question.
const LookAlikeWindow = 2 * time.Hour

// decide is the shop's rule for one draft. It runs under the write lock, so nothing that it has looked
// up can change before the commit. A placed order enters the state at once, so the rest of the batch is
// decided against it.
func (b *batchState) decide(d *Draft) Decision {
	if earlier := b.byRequest[request{d.Shopper, d.RequestID}]; d.LookUp && earlier != nil && d.RequestID != "" {
		return Repeat(earlier.Receipt, d.Digest)
	}
	if d.CartID != "" && d.CartID != b.carts[d.Customer.ID].now.ID {
		return Decision{Outcome: Stale}
	}
	if d.Expired {
		return Decision{Outcome: Expired}
	}
	twin := b.byLook[look{d.Customer.ID, d.Fingerprint}]
	if d.Ask && twin != nil && twin.ID != d.RepeatOf && b.now < twin.PlacedAt.Add(LookAlikeWindow) {
		return Decision{Outcome: Ask, Receipt: twin.Receipt}
	}

	lines := slices.Clone(d.Lines)
	for i, line := range lines {
		shelf := b.shelves[line.SKU]
		if shelf == nil {
			return Decision{Outcome: Changed, SKU: line.SKU}
		}
		lines[i].PriceCents = shelf.priceCents
	}
	total := lines.TotalCents()
	if d.ShownCents != nil && *d.ShownCents != total || d.ByForm && !slices.Equal(lines, d.Lines) {
		return Decision{Outcome: Changed, TotalCents: total}
	}
	if d.ByCard && (total < MinCardCents || total > MaxCardCents) {
		return Decision{Outcome: Unpayable, TotalCents: total}
	}
	for _, line := range lines {
		if left := b.shelves[line.SKU].left(); left < line.Quantity {
			return Decision{Outcome: SoldOut, SKU: line.SKU, Stock: left}
		}
	}
	return Decision{Outcome: Placed, Receipt: b.place(d, lines)}
}

func (b *batchState) place(d *Draft, lines Lines) Receipt {
	b.lastID++
	order := placedOrder{ID: b.lastID, Digest: d.Digest, PlacedAt: b.now, Lines: lines, draft: d}
	// The desk does not hold a deliberate repeat, so one cannot claim to repeat a stranger's order.
	if known := b.byID[d.RepeatOf]; known != nil && known.belongsTo(d.Customer.ID) {
		order.repeatOf = known.ID
	}
	for _, line := range lines {
		b.shelves[line.SKU].sold += line.Quantity
	}
	if d.ByForm {
		cart := &b.carts[d.Customer.ID].now
		cart.LastOrder = order.ID
		if len(d.FromCart) > 0 {
			cart.Spend(d.FromCart)
		}
	}
	b.enter(&knownOrder{order.Receipt, request{d.Shopper, d.RequestID}, b.accounts[d.Shopper], d.Fingerprint, StatusPlaced})
	b.placed = append(b.placed, order)
	return order.Receipt
}
