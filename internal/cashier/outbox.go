package cashier

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"oneorder/internal/stripe"
	"oneorder/models/payments"
)

const (
	// Workers is how many orders are looked at together. It leaves most of stripe.MaxCalls to people who wait.
	Workers = 8
	// claimSize is small, for a claimed order waits its turn behind the others, and is due again in 5 seconds.
	claimSize = 4 * Workers
	// lookTimeout is longer than a person would wait, so a slow provider is still heard.
	lookTimeout = 10 * time.Second
)

// Work does what is due, and returns the first failure. What it leaves undone is due again soon, here or
// on any other instance. Two instances that look at one order together do no harm.
func (c *Cashier) Work(ctx context.Context) (failure error) {
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	for ctx.Err() == nil {
		due, err := c.Payments.ClaimDue(ctx, claimSize)
		if err != nil || len(due) == 0 {
			return cmp.Or(failure, err)
		}
		var failed atomic.Int32
		var workers errgroup.Group
		workers.SetLimit(Workers)
		for _, books := range due {
			workers.Go(func() error {
				err := c.lookAt(ctx, books)
				if errors.Is(err, stripe.ErrNoAnswer) && failed.Add(1) == Workers { // the provider is not well, and more calls would not help it
					giveUp()
				}
				return err
			})
		}
		failure = cmp.Or(failure, workers.Wait())
	}
	return failure
}

// lookAt takes an order as far as it can go: its attempts, then its refunds, then its deadline.
func (c *Cashier) lookAt(ctx context.Context, books *payments.Books) (failure error) {
	ctx, cancel := context.WithTimeout(ctx, lookTimeout)
	defer cancel()
	note := func(after *payments.Books, err error) {
		books = after
		if !errors.Is(err, ErrOtherProvider) { // that goes on the list for a person
			failure = cmp.Or(failure, err)
		}
	}
	for _, a := range books.Unsettled() {
		if a.SessionID != "" && books.Payable(c.Orders.Now()) != nil {
			note(c.closePage(ctx, books, a))
		} else {
			note(c.askAbout(ctx, books, a))
		}
	}
	for _, charge := range books.Watched() {
		note(c.sendRefund(ctx, books, charge))
	}
	if books.Expired(c.Orders.Now()) {
		failure = cmp.Or(failure, c.Orders.Expire(ctx, books.Order))
	}
	return failure
}
