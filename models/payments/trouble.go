package payments

import (
	"slices"
	"time"

	"oneorder/models"
)

// Trouble is why a person must see to an order's money. It goes away with its cause.
type Trouble string

// The troubles.
const (
	FailedRefund    Trouble = "refund-failed"
	AmountDiffers   Trouble = "amount-differs"
	RefundedOutside Trouble = "refunded-outside" // the order still stands, and its charge was refunded at the provider
	Unanswered      Trouble = "unanswered"       // what became of an attempt or a refund stays unknown
	StalledRefund   Trouble = "refund-stalled"   // the provider has accepted a refund, and keeps it pending
)

// Patience is how long an answer from the provider may be overdue before a person is told.
const Patience = 10 * time.Minute

// LongestPending is how long a refund may be pending before a person is told. It outlasts a weekend.
const LongestPending = 3 * 24 * time.Hour

func (b *Books) trouble(now models.Time) Trouble {
	kept, keeps := b.Kept()
	switch {
	case slices.ContainsFunc(b.Charges(), b.refundFailed):
		return FailedRefund
	case keeps && !kept.Exact():
		return AmountDiffers
	case keeps && b.Status == models.StatusPlaced && b.Unrefunded(kept) <= 0:
		return RefundedOutside
	case b.overdueAttempt(now) != nil, slices.ContainsFunc(b.Refunds, func(r Refund) bool { return r.overdue(now) }):
		return Unanswered
	case slices.ContainsFunc(b.Refunds, func(r Refund) bool { return r.stalled(now) }):
		return StalledRefund
	}
	return ""
}

// overdueAttempt returns an open attempt that should have had its page, or have ended, long ago.
func (b *Books) overdueAttempt(now models.Time) *Attempt {
	return b.find(func(a Attempt) bool {
		return a.State == AttemptCreating && now >= a.CreatedAt.Add(Patience) || a.isOpen() && now >= b.Deadline().Add(Patience)
	})
}

func (r Refund) overdue(now models.Time) bool {
	return r.State == RefundSending && now >= r.CreatedAt.Add(Patience)
}

func (r Refund) stalled(now models.Time) bool {
	return r.State == RefundPending && now >= r.CreatedAt.Add(LongestPending)
}

// RetryRefund asks the provider again for each refund that has failed.
func RetryRefund(by models.Actor) Step {
	return func(b *Books, now models.Time) {
		for _, charge := range b.Charges() {
			if b.refundFailed(charge) {
				b.addRefund(charge, now)
				b.record(models.ActionRefundRetried, by, now)
			}
		}
	}
}

// SettleByHand records that an agent has seen to what the provider would not do: a refund that has failed,
// is overdue or has stalled counts as given, and an overdue attempt as unpaid. The cashier goes on asking
// about that attempt, and refunds it if it was paid after all.
func SettleByHand(by models.Actor) Step {
	return func(b *Books, now models.Time) {
		before := b.clone()
		for _, charge := range b.Charges() {
			failed := b.refundFailed(charge)
			if failed {
				b.addRefund(charge, now)
			}
			if r := b.Unsent(charge); r != nil && (failed || r.overdue(now)) {
				r.State, r.Cents = RefundByHand, b.Unrefunded(charge)
			}
		}
		for i, r := range b.Refunds {
			if r.stalled(now) {
				b.Refunds[i].State = RefundByHand
			}
		}
		if a := b.overdueAttempt(now); a != nil {
			a.end(ByHand)
		}
		if !b.equal(before) {
			b.record(models.ActionSettled, by, now)
		}
	}
}
