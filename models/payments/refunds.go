package payments

import (
	"crypto/rand"
	"slices"

	"oneorder/models"
)

// RefundState is where a refund stands. It only moves to the right, and a bank can turn a refund down
// days after it had succeeded:
//
//	sending ──► pending ──► succeeded ──► failed
type RefundState string

// The states.
const (
	RefundSending   RefundState = "sending" // stored, and the provider's answer is not known
	RefundPending   RefundState = "pending"
	RefundSucceeded RefundState = "succeeded"
	RefundFailed    RefundState = "failed"
	RefundByHand    RefundState = "by-hand" // a person has given the money back in another way
)

func (s RefundState) before(other RefundState) bool {
	order := []RefundState{RefundSending, RefundPending, RefundSucceeded, RefundFailed}
	return slices.Index(order, s) < slices.Index(order, other)
}

// Refund is money on its way back. The shop always asks for all that is left of a charge, so even a
// provider that has forgotten the key cannot refund twice.
type Refund struct {
	ID        string // the idempotency key; empty for a refund that was made at the provider by hand
	ChargeID  string
	CreatedAt models.Time
	Outcome
}

// Outcome is what the provider says of a refund.
type Outcome struct {
	ProviderID string
	Cents      int64
	State      RefundState
	Reason     Reason // for a failure
}

// Unrefunded is how much of a charge no refund that the provider has accepted covers.
func (b *Books) Unrefunded(charge Attempt) int64 {
	return charge.Charge.Cents - b.refunded(charge, RefundPending, RefundSucceeded, RefundByHand)
}

// GivenBack reports whether all of a charge has been refunded, and none of that is pending.
func (b *Books) GivenBack(charge Attempt) bool {
	return b.refunded(charge, RefundSucceeded, RefundByHand) >= charge.Charge.Cents
}

func (b *Books) refunded(charge Attempt, states ...RefundState) (cents int64) {
	for _, r := range b.Refunds {
		if r.ChargeID == charge.Charge.ID && slices.Contains(states, r.State) {
			cents += r.Cents
		}
	}
	return cents
}

// lastAskedFor returns the shop's own latest refund of a charge, or nil.
func (b *Books) lastAskedFor(charge Attempt) *Refund {
	for i, r := range slices.Backward(b.Refunds) {
		if r.ChargeID == charge.Charge.ID && r.ID != "" {
			return &b.Refunds[i]
		}
	}
	return nil
}

// Unsent returns the refund of a charge that the provider has yet to confirm, or nil.
func (b *Books) Unsent(charge Attempt) *Refund {
	if last := b.lastAskedFor(charge); last != nil && last.State == RefundSending {
		return last
	}
	return nil
}

// refundFailed reports whether money is still owed because the shop's refund has failed.
func (b *Books) refundFailed(charge Attempt) bool {
	last := b.lastAskedFor(charge)
	return last != nil && last.State == RefundFailed && b.Unrefunded(charge) > 0
}

// refund sees to it that a charge goes back. After a failure a person decides what comes next.
func (b *Books) refund(charge Attempt, now models.Time) {
	if b.Unrefunded(charge) > 0 && b.Unsent(charge) == nil && !b.refundFailed(charge) {
		b.addRefund(charge, now)
	}
}

func (b *Books) addRefund(charge Attempt, now models.Time) {
	outcome := Outcome{Cents: b.Unrefunded(charge), State: RefundSending}
	b.Refunds = append(b.Refunds, Refund{ID: rand.Text(), ChargeID: charge.Charge.ID, CreatedAt: now, Outcome: outcome})
	b.DueAt = atOnce
}

// BookRefunds applies what the provider says of a charge's refunds, oldest first.
func BookRefunds(charge Attempt, outcomes ...Outcome) Step {
	return func(b *Books, now models.Time) {
		for _, outcome := range outcomes {
			b.advance(b.refundFor(charge, outcome, now), outcome, now)
		}
	}
}

// refundFor finds the record of a provider's refund. The first one that gives back all the rest is
// the one that the shop is waiting for, whether its reply arrived or not.
func (b *Books) refundFor(charge Attempt, outcome Outcome, now models.Time) *Refund {
	if i := slices.IndexFunc(b.Refunds, func(r Refund) bool { return r.ProviderID == outcome.ProviderID }); i >= 0 {
		return &b.Refunds[i]
	}
	if own := b.lastAskedFor(charge); own != nil && own.ProviderID == "" && own.State != RefundFailed {
		rest := own.Cents
		if own.State == RefundSending {
			rest = b.Unrefunded(charge)
		}
		if outcome.Cents >= rest && (own.State != RefundByHand || outcome.State != RefundFailed) {
			own.ProviderID, own.Cents = outcome.ProviderID, outcome.Cents
			return own
		}
	}
	unasked := Outcome{ProviderID: outcome.ProviderID, Cents: outcome.Cents, State: RefundSending}
	b.Refunds = append(b.Refunds, Refund{ChargeID: charge.Charge.ID, CreatedAt: now, Outcome: unasked})
	return &b.Refunds[len(b.Refunds)-1]
}

func (b *Books) advance(r *Refund, outcome Outcome, now models.Time) {
	if !r.State.before(outcome.State) {
		return
	}
	r.State, r.Reason = outcome.State, outcome.Reason
	switch r.State {
	case RefundSucceeded:
		b.record(models.ActionRefunded, models.ByProvider, now)
	case RefundFailed:
		b.record(models.ActionRefundFailed, models.ByProvider, now)
	}
}

// EndRefund is for a refund that the provider answered with a definite error: it has failed, or the
// charge was refunded already.
func EndRefund(id string, state RefundState, reason Reason) Step {
	return unsent(id, func(b *Books, r *Refund, now models.Time) { b.advance(r, Outcome{State: state, Reason: reason}, now) })
}

// RenewKey is for a refund under whose key the provider only replays a failure of its own.
func RenewKey(id string) Step {
	return unsent(id, func(_ *Books, r *Refund, _ models.Time) { r.ID = rand.Text() })
}

func unsent(id string, change func(*Books, *Refund, models.Time)) Step {
	return func(b *Books, now models.Time) {
		if i := slices.IndexFunc(b.Refunds, func(r Refund) bool { return r.ID == id && r.State == RefundSending }); i >= 0 {
			change(b, &b.Refunds[i], now)
		}
	}
}
