// Package payments keeps the books of card orders: their attempts to pay, their charges and their refunds.
// It never calls the provider. Package cashier does, and brings each answer here.
//
// Every change follows one pattern. The order's Books are read under the write lock, a step changes
// them in memory (attempts.go, refunds.go), and review works out what follows from the result: which
// charge is kept, which must be refunded, and when to look again. A step only moves a record forward,
// so an answer that comes late or twice changes nothing.
package payments

import (
	"slices"

	"oneorder/models"
)

// Currency is that of all prices.
const Currency = "usd"

// Account says whose money an attempt is about. Under another account the attempt is left alone.
type Account struct {
	Provider Provider
	Live     bool // false for test money
}

// Provider is who takes the payments.
type Provider string

// The providers.
const (
	Stripe  Provider = "stripe"
	StandIn Provider = "stand-in" // something else that speaks Stripe's API
	BuiltIn Provider = "built-in"
)

// Books is all that the shop knows of one card order's money.
type Books struct {
	Order      models.OrderID
	Status     models.Status
	TotalCents int64
	PlacedAt   models.Time
	Summary
	Attempts []Attempt // oldest first
	Refunds  []Refund  // oldest first

	news []models.OrderEvent // for the order's history, and not stored yet
}

// Summary is what review works out.
type Summary struct {
	Payment models.Payment
	Trouble Trouble
	DueAt   models.Time // when the cashier looks at the order next; zero for never
}

// Deadline is when the time to pay ends.
func (b *Books) Deadline() models.Time { return b.PlacedAt.Add(models.PayWithin) }

// Charges returns the attempts that were paid.
func (b *Books) Charges() []Attempt {
	return slices.DeleteFunc(slices.Clone(b.Attempts), func(a Attempt) bool { return a.State != AttemptPaid })
}

// Kept returns the one charge that the order keeps, if any. Every other is refunded. A charge of the
// wrong amount is kept only for want of a right one, and only until a person decides.
func (b *Books) Kept() (charge Attempt, ok bool) {
	if b.Status == models.StatusCancelled || b.Status == models.StatusReturned {
		return Attempt{}, false
	}
	candidates := slices.DeleteFunc(b.Charges(), func(a Attempt) bool { return b.lastAskedFor(a) != nil })
	if len(candidates) == 0 {
		return Attempt{}, false
	}
	return candidates[max(0, slices.IndexFunc(candidates, Attempt.Exact))], true
}

// Refundable is what cancelling the order would refund.
func (b *Books) Refundable() int64 {
	kept, _ := b.Kept()
	return b.Unrefunded(kept)
}

// Expired reports whether the order is to be cancelled as unpaid. While an attempt is open, money may still come.
func (b *Books) Expired(now models.Time) bool {
	return b.awaitsMoney() && now >= b.Deadline() && b.OpenAttempt() == nil
}

func (b *Books) awaitsMoney() bool { return b.Status == models.StatusPlaced && len(b.Charges()) == 0 }

// review follows every step, and every change of the order's status.
func (b *Books) review(now models.Time) {
	if open := b.OpenAttempt(); open != nil && open.State == AttemptCreating && b.Payable(now) != nil {
		open.end(Abandoned) // nobody has been given its page, so it cannot be paid
	}
	kept, _ := b.Kept()
	for _, charge := range b.Charges() {
		if charge.ID != kept.ID {
			b.refund(charge, now)
		}
	}
	b.Payment, b.Trouble = b.payment(), b.trouble(now)
	if next := b.nextLook(now); next == 0 || b.DueAt == 0 || next < b.DueAt {
		b.DueAt = next
	}
}

func (b *Books) payment() models.Payment {
	charges := b.Charges()
	kept, keeps := b.Kept()
	switch {
	case len(charges) == 0, keeps && !kept.Exact():
		return models.Unpaid
	case keeps && b.Unrefunded(kept) > 0:
		return models.Paid
	case slices.ContainsFunc(charges, func(a Attempt) bool { return !b.GivenBack(a) }):
		return models.Refunding
	}
	return models.Refunded
}

func (b *Books) record(action models.Action, by models.Actor, now models.Time) {
	b.news = append(b.news, models.OrderEvent{OrderID: b.Order, At: now, Actor: by, Action: action})
}

func (b *Books) clone() *Books {
	twin := *b
	twin.Attempts, twin.Refunds, twin.news = slices.Clone(b.Attempts), slices.Clone(b.Refunds), nil
	return &twin
}

func (b *Books) equal(other *Books) bool {
	return b.Summary == other.Summary && slices.Equal(b.Attempts, other.Attempts) && slices.Equal(b.Refunds, other.Refunds)
}
