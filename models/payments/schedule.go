package payments

import (
	"slices"
	"time"

	"oneorder/models"
)

// The table payments is the outbox. Each card order has the time at which the cashier must look at it
// next, written in the same transaction as whatever made that necessary. So no crash loses any work,
// and no notice has to arrive.

// atOnce puts an order before all that are merely due, however many those are.
const atOnce models.Time = 1

const (
	shortestWait = 5 * time.Second
	// longestWait keeps one look that fails from hiding anything for long.
	longestWait = 24 * time.Hour
	// watchFor is how long the shop asks about what seems to be over. A bank may send a refund back for up to 30 days.
	watchFor = 30 * 24 * time.Hour
)

// nextLook is zero if nothing more can happen by itself.
func (b *Books) nextLook(now models.Time) models.Time {
	var looks []models.Time
	if b.awaitsMoney() && now < b.Deadline() {
		looks = append(looks, b.Deadline())
	} else if b.Expired(now) {
		looks = append(looks, now.Add(shortestWait))
	}
	for _, a := range b.Attempts {
		if a.isOpen() || a.inDoubt() && now.Sub(a.CreatedAt) < watchFor {
			looks = append(looks, backOff(a.CreatedAt, now))
		}
	}
	for _, r := range b.Refunds {
		switch age := now.Sub(r.CreatedAt); {
		case r.State == RefundSending, r.State == RefundPending:
			looks = append(looks, backOff(r.CreatedAt, now))
		case r.State == RefundSucceeded && age < watchFor:
			looks = append(looks, now.Add(min(max(2*shortestWait, age), longestWait)))
		}
	}
	if looks == nil {
		return 0
	}
	return slices.Min(looks)
}

// backOff waits 5 seconds at first, 15 after six minutes, and an hour after a day.
func backOff(since, now models.Time) models.Time {
	return now.Add(min(max(shortestWait, now.Sub(since)/24), longestWait))
}

// Unsettled returns the attempts of which the provider has yet to say whether they were paid.
func (b *Books) Unsettled() []Attempt {
	return slices.DeleteFunc(slices.Clone(b.Attempts), func(a Attempt) bool { return !a.isOpen() && !a.inDoubt() })
}

// Watched returns the charges that have a refund which may still change.
func (b *Books) Watched() []Attempt {
	return slices.DeleteFunc(b.Charges(), func(charge Attempt) bool {
		return b.refunded(charge, RefundSending, RefundPending, RefundSucceeded) == 0
	})
}

// hurry is for an order that has just changed: a page that must not be paid any more is closed first of all.
func hurry(b *Books, now models.Time) {
	if b.OpenAttempt() != nil && b.Payable(now) != nil {
		b.DueAt = atOnce
	}
}
