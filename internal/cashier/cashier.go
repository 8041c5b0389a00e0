// Package cashier takes card payments. A charge happens in the provider's database, so no transaction of
// the shop's covers it. The cashier keeps the two in step by three rules:
//
//  1. Store what is to be done, with its idempotency key, before calling. Never call inside a transaction.
//  2. Believe only what is fetched from the provider. A notice or a returning shopper is a hint to fetch.
//  3. Keep asking until the answer is definite (outbox.go), so that nothing depends on a hint.
//
// Start with Pay, below. Package payments decides what each answer means.
package cashier

import (
	"context"
	"errors"
	"time"

	"oneorder/internal/clock"
	"oneorder/internal/orders"
	"oneorder/internal/stripe"
	"oneorder/models"
	"oneorder/models/payments"
)

// Cashier is one shop's. It is safe for concurrent use, also by several processes.
type Cashier struct {
	Provider *stripe.Client // nil if the shop takes no cards; its unpaid orders still expire
	Payments *payments.Store
	Orders   orders.Orders
	Clock    clock.Clock
}

// ErrOtherProvider refuses to act on a payment that was made with another provider, or in its other mode.
var ErrOtherProvider = errors.New("the payment belongs to another provider or mode")

// ErrDisputed refuses to ship an order whose money the shopper has asked their bank to take back.
var ErrDisputed = errors.New("the charge is disputed")

const (
	// requestTimeout is how long a person waits for the provider. It is well inside the checkout's own limit.
	requestTimeout = 5 * time.Second
	// busyPause doubles each time, so that those who wait do not keep the shop over the provider's rate limit.
	busyPause = 100 * time.Millisecond
	// newAttempts is how many attempts may end during one press of Pay. Then the provider is not well.
	newAttempts = 2
)

// forRequest lets the work go on if the client leaves, so that an answer on its way is not thrown away.
func forRequest(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), requestTimeout)
}

func (c *Cashier) serves(a payments.Attempt) bool {
	return c.Provider != nil && c.Provider.Account == a.Account
}

// Pay returns the address of the order's one payment page, however often and wherever it is called.
func (c *Cashier) Pay(ctx context.Context, id models.OrderID, page payments.Page) (string, error) {
	ctx, cancel := forRequest(ctx)
	defer cancel()
	page.Account = c.Provider.Account
	for ended, pause := 0, busyPause; ended <= newAttempts && ctx.Err() == nil; {
		address, err := c.tryToPay(ctx, id, page)
		switch {
		case errors.Is(err, stripe.ErrBusy): // most likely another press is making the page just now
			c.Clock.Sleep(ctx, pause)
			pause *= 2
		case err == nil && address == "":
			ended++
		default:
			return address, err
		}
	}
	return "", stripe.ErrNoAnswer
}

// tryToPay returns no address if the attempt turns out to have ended.
func (c *Cashier) tryToPay(ctx context.Context, id models.OrderID, page payments.Page) (string, error) {
	books, err := c.Payments.Books(ctx, id)
	if err != nil {
		return "", err
	}
	if books, err = c.Payments.Take(books, payments.Begin(page)); err != nil {
		return "", err
	}
	if err := books.Payable(c.Orders.Now()); err != nil {
		return "", err
	}
	attempt := books.OpenAttempt()
	if attempt == nil {
		return "", nil
	}
	if books, err = c.askAbout(ctx, books, *attempt); err != nil {
		return "", err
	}
	// Only a stored address is given out. So an attempt that has none cannot be paid.
	if attempt = books.Attempt(attempt.ID); attempt.Confirming {
		return "", payments.ErrConfirming
	} else if err := books.Payable(c.Orders.Now()); err != nil {
		return "", err
	}
	return attempt.URL, nil
}

// Ship ships an order. For a card order it first asks the provider whether the money is still there: it
// may be disputed, or have been refunded by hand or after the backup from which this database was restored.
func (c *Cashier) Ship(ctx context.Context, id models.OrderID, by models.Agent) error {
	ctx, cancel := forRequest(ctx)
	defer cancel()
	books, err := c.Payments.Books(ctx, id)
	if err != nil {
		return err
	}
	if !books.Payment.ByCard() || books.Status != models.StatusPlaced {
		return c.Orders.Ship(ctx, id, by)
	}
	charge, _ := books.Kept()
	if books.Payment != models.Paid {
		return models.ErrUnpaid
	} else if books, err = c.askAbout(ctx, books, charge); err != nil {
		return err
	} else if _, err := c.readRefunds(ctx, books, charge); err != nil {
		return err
	}
	if disputed, err := c.Provider.Disputed(ctx, charge.Charge.ID); err != nil {
		return err
	} else if disputed {
		return ErrDisputed
	}
	return c.Orders.Ship(ctx, id, by)
}
